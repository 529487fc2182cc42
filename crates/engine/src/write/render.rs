//! Turns the settled data into the bytes of the output.

use loreport_ir::{Dataset, Document, HouseStyle, Result, Syntax};
use loreport_report::notes::Converting;
use loreport_syntax::{Source, Style};

use super::place::place;
use super::{Delivery, Destination, Incoming, Manner, Slot};
use crate::files::{Carrier, is_standard_stream};
use crate::native::{self, Basis, NativeFile};
use crate::read::Input;

/// Settled data, and what its rendering depends on.
pub(super) struct Rendering<'a> {
    pub(super) destination: &'a Destination<'a>,
    pub(super) slot: &'a Slot,
    pub(super) incoming: &'a Incoming<'a>,
    /// The data that the result starts from, and takes its layout from.
    pub(super) current: Option<&'a Input>,
    /// What the slot holds.
    pub(super) existing: Option<&'a Input>,
}

impl Rendering<'_> {
    /// Adds the writes to `delivery`. Returns the data that they hold, if that is not all of it.
    pub(super) fn render(
        &self,
        carrier: Option<Carrier>,
        delivery: &mut Delivery,
    ) -> Result<Option<Dataset>> {
        match carrier {
            None => self.native_files(delivery).map(|()| None),
            Some(Carrier::Ir) => self.ir_file(delivery).map(|()| None),
            Some(carrier) => self.sheet(carrier, delivery),
        }
    }

    fn native_files(&self, delivery: &mut Delivery) -> Result<()> {
        let (Incoming { source, format, dataset, .. }, path) = (self.incoming, &self.slot.path);
        let context = self.destination.context;
        let mut files = match &self.incoming.manner {
            Manner::Result(files) if is_standard_stream(path) => worth_printing(source, files),
            Manner::Result(files) => files.clone(),
            _ => source.render_as(*format, dataset, self.basis(self.current))?,
        };
        files.iter_mut().try_for_each(|file| self.restyle(file))?;
        let start = self.current.unwrap_or(source);
        match native::expanded_aliases(*format, start.files(), &files) {
            0 => {}
            aliases => delivery.notes.push(Converting::AliasesExpanded(aliases).into()),
        }
        let existing = self.existing.map_or(&[][..], Input::files);
        delivery.writes = place(context, *format, &files, path, existing)?;
        if matches!(self.incoming.manner, Manner::Result(_)) {
            // A file there is removed only if the source had one in the same role.
            let roles = |files| format.file_set().roles(&native::documents(files));
            let known: foldhash::HashSet<_> =
                roles(source.files()).into_iter().chain(roles(&files)).collect();
            let kept =
                existing.iter().zip(roles(existing)).filter(|(_, role)| !known.contains(role));
            let kept: Vec<_> = kept.map(|(file, _)| file).collect();
            delivery.writes.0.retain(|step| {
                step.content.is_some() || kept.iter().all(|file| file.path != step.path)
            });
        } else {
            let removed =
                delivery.writes.removals().map(|path| Converting::Removed(path.to_owned()).into());
            delivery.notes.extend(removed);
        }
        self.complete_package(&files, delivery)?;
        native::discard(files);
        Ok(())
    }

    /// Gives a table or a list the delimiter and the encoding that the user has stated. Other syntaxes
    /// say for themselves how they are encoded, and so does text that is Unicode beyond ASCII.
    fn restyle(&self, file: &mut NativeFile) -> Result<()> {
        let parsed = &mut file.parsed;
        if let Some(delimiter) = self.destination.settings.delimiter {
            let style = Style { delimiter, ..parsed.style(HouseStyle::default().into()) };
            *parsed = loreport_syntax::write(parsed.syntax, &parsed.root, None, &style)?;
        }
        let says_nothing =
            |file: &NativeFile| !file.parsed.source.encoding.bom && file.parsed.text().is_ascii();
        if let Some(encoding) = self.slot.encoding
            && matches!(parsed.syntax, Syntax::Table | Syntax::Lines)
            && self.current.is_none_or(|current| current.files().iter().all(says_nothing))
        {
            parsed.source = Source::new(parsed.text().to_owned(), encoding);
        }
        Ok(())
    }

    /// Gives a module its other members: those of the module that the data came from, or else the
    /// format's scaffolding.
    fn complete_package(&self, files: &[NativeFile], delivery: &mut Delivery) -> Result<()> {
        let (destination, format, path) = (self.destination, self.incoming.format, &self.slot.path);
        let (context, file_set) = (destination.context, format.file_set());
        let is_onto =
            |current: &&Input| self.existing.is_none_or(|existing| existing.path != current.path);
        let source = &self.current.filter(is_onto).unwrap_or(self.incoming.source).path;
        let is_update =
            matches!(self.incoming.manner, Manner::Update(_)) && self.existing.is_some();
        if file_set.is_copied_whole(source, path, &context)
            && !context.is_same_file(source, path)
            && !is_update
        {
            return destination.carry(source, path, &mut delivery.writes, &mut delivery.notes);
        }
        for Document { path, syntax, root } in
            file_set.scaffolding(&native::documents(files), path, &context)
        {
            let style = format.house_style(format.about().dialects[0].0).into();
            delivery
                .writes
                .write(&path, loreport_syntax::write(syntax, &root, None, &style)?.source.bytes()?);
            delivery.notes.push(
                Converting::MadeUp {
                    file: path,
                    is_from_carrier: self.incoming.source.files().is_empty(),
                }
                .into(),
            );
        }
        Ok(())
    }

    /// The layout to write in: that of the starting point, or else the input's own.
    pub(super) fn basis<'s>(&'s self, current: Option<&'s Input>) -> Basis<'s> {
        let Incoming { source, dataset, manner, layout, .. } = self.incoming;
        match (manner, current, layout) {
            _ if self.destination.settings.fresh => Basis::Fresh,
            (Manner::Result(files), ..) => Basis::Files(files),
            (_, Some(current), _) => current.basis(),
            (.., Some(layout)) => Basis::Layout(layout),
            _ if source.dataset.format == dataset.format => source.basis(),
            _ => Basis::Fresh,
        }
    }
}

/// Standard output takes one file, which will do if the dataset's others are as they were.
fn worth_printing(source: &Input, files: &[NativeFile]) -> Vec<NativeFile> {
    let before = source.files();
    let pairs = native::pair(source.format, &native::documents(before), &native::documents(files));
    let is_wanted = |&index: &usize| match pairs[index].map(|old| &before[old]) {
        Some(old) => old.path == source.path || old.parsed.text() != files[index].parsed.text(),
        None => true,
    };
    match (0..files.len()).filter(is_wanted).collect::<Vec<_>>()[..] {
        [only] if files.len() == before.len() => vec![files[only].clone()],
        _ => files.to_vec(),
    }
}
