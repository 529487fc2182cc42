//! A diff's changes as the library's users see them.

/// What happened to a record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Op {
    /// Only the new version has it.
    Added,
    /// Only the old version has it.
    Removed,
    /// Both have it, and it differs. A rename is a change.
    Changed,
}

/// How many records were added, removed and changed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// Records that only the new version has.
    pub added: usize,
    /// Records that only the old version has.
    pub removed: usize,
    /// Records that differ.
    pub changed: usize,
}

/// One field's difference.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ChangedValue<'a> {
    /// The way to the field, as the reports show it.
    pub path: &'a str,
    /// The field as it was, unless it was added.
    pub old: Option<crate::Field<'a>>,
    /// The field as it is, unless it was removed.
    pub new: Option<crate::Field<'a>>,
}

/// One record's difference.
#[derive(Clone, Copy, Debug)]
pub struct Change<'a> {
    pub(crate) dataset: Option<&'a str>,
    pub(crate) inner: &'a loreport_diff::Change,
}

impl<'a> Change<'a> {
    /// What happened.
    pub fn op(self) -> Op {
        match self.inner.op() {
            loreport_diff::Op::Added => Op::Added,
            loreport_diff::Op::Removed => Op::Removed,
            _ => Op::Changed,
        }
    }

    /// The path of the record's dataset, with `/`, if folders of datasets were compared.
    pub fn dataset(self) -> Option<&'a str> {
        self.dataset
    }

    /// The record's kind, such as `mentor`.
    pub fn kind(self) -> &'a str {
        &self.inner.kind
    }

    /// The record's newest id, or its name if it has none.
    pub fn key(self) -> &'a str {
        self.inner.key()
    }

    /// The record's newest name, or its id if it has none.
    pub fn label(self) -> &'a str {
        self.inner.label()
    }

    /// The path of each field that differs in a changed record, as the reports show it.
    pub fn fields(self) -> impl Iterator<Item = &'a str> {
        self.inner.fields.iter().map(|field| field.path.as_str())
    }

    /// Each field that differs in a changed record, with its old and its new value.
    pub fn values(self) -> impl Iterator<Item = ChangedValue<'a>> {
        let field = |node: &'a Option<loreport_ir::Node>| node.as_ref().map(crate::Field);
        self.inner.fields.iter().map(move |change| ChangedValue {
            path: &change.path,
            old: field(&change.old),
            new: field(&change.new),
        })
    }

    /// The whole of a record that was added or removed.
    pub fn record(self) -> Option<crate::Field<'a>> {
        self.inner.record.as_ref().map(crate::Field)
    }

    /// What stops working because of this change, if anything does.
    pub fn breaking(self) -> Option<&'a str> {
        self.inner.breaking.as_deref()
    }
}
