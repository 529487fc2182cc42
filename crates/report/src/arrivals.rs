//! What a conversion did carry, which its summary starts with.

use loreport_ir::wording::listed;

/// What arrived of the source's records.
#[derive(Clone, Debug, Default)]
pub struct Arrivals {
    /// How many records the source has.
    pub sent: usize,
    /// How many of those are in the output.
    pub records: usize,
    /// The fields besides names and ids that arrived in whole or in part, each with its number of
    /// records.
    pub fields: Vec<(String, usize)>,
    /// How many such fields of those records did not arrive at all.
    pub lost_fields: usize,
    /// How many values in the output, other than ids, stand in for one that the source lacks.
    pub fillers: usize,
}

impl Arrivals {
    /// Counts the arrival of one record's `field`.
    pub fn add(&mut self, field: &str) {
        match self.fields.iter_mut().find(|(name, _)| name == field) {
            Some((_, records)) => *records += 1,
            None => self.fields.push((field.to_owned(), 1)),
        }
    }

    /// What arrived, after a warning if that is so little that the output may be of no use.
    pub fn lines(&self) -> Vec<String> {
        let arrived: usize = self.fields.iter().map(|(_, records)| records).sum();
        let mut lines = Vec::new();
        if arrived <= self.records && arrived < self.lost_fields {
            let all = arrived + self.lost_fields;
            lines.push(format!("little more than names arrives: {arrived} of {all} other values"));
        }
        let own = self.records + arrived;
        if self.fillers > own {
            let all = self.fillers + own;
            lines.push(format!("most values in the output are filler: {} of {all}", self.fillers));
        }
        let records = loreport_ir::wording::count(self.sent, "record");
        let share = if self.records == self.sent {
            records
        } else {
            format!("{} of {records}", self.records)
        };
        let fields = self.fields.iter().map(|(field, records)| {
            if *records == self.records { field.clone() } else { format!("{field} ({records})") }
        });
        lines.push(match listed(fields).as_str() {
            "" => format!("arrived: {share}, by name only"),
            fields => format!("arrived: {share}, with {fields}"),
        });
        lines
    }
}
