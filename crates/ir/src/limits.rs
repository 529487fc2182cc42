//! The sizes past which input is refused. Real files are under 4 MB and 13 levels deep, so each
//! limit leaves a wide margin and still bounds memory and the stack.

use std::sync::Mutex;

use rayon::prelude::*;

use crate::{Dataset, Diagnostic, Record};

/// The largest file that is read. It also lets byte offsets fit in 32 bits.
pub const MAX_FILE_BYTES: u64 = 256 << 20;

/// The deepest nesting in any syntax.
pub const MAX_DEPTH: usize = 128;

/// The most values in a file or a dataset. Real data has one for every 32 bytes or more, so it
/// reaches the limit on a file's size first.
pub const MAX_VALUES: usize = 8_000_000;

/// The columns that a spreadsheet has, and so the most in any table.
pub const MAX_COLUMNS: usize = 16_384;

/// The version of every file that loreport stores, written as `"loreport": 1`.
pub const STORED_VERSION: u64 = 1;

/// The refusal for a file past [`MAX_FILE_BYTES`].
pub fn too_large() -> Diagnostic {
    let limit = MAX_FILE_BYTES >> 20;
    Diagnostic::error("too-large", format!("the file is larger than the limit of {limit} MiB"))
        .help("split the data into several files")
}

/// The refusal for nesting past [`MAX_DEPTH`].
pub fn too_deep() -> Diagnostic {
    Diagnostic::error("too-deep", format!("nesting is deeper than the limit of {MAX_DEPTH} levels"))
}

// The bytes that a job such as `diff` still needs once its input is read. They are rounded from the
// peaks on files that hold little but records, values or text.
const MEMORY_PER_RECORD: u64 = 700;
const MEMORY_PER_VALUE: u64 = 300;
const MEMORY_PER_BYTE: u64 = 6;

/// Refuses to go on unless the system would grant `bytes` more. An allocation that fails in the
/// middle of a job cannot be reported, so each costly stage asks first.
pub fn require_memory(bytes: u64) -> crate::Result<()> {
    /// Less than this is not worth a call to the system.
    const SMALL: u64 = 32 << 20;
    /// Two trials at once would count against each other.
    static TRIAL: Mutex<()> = Mutex::new(());

    let is_granted = |bytes| {
        let _turn = TRIAL.lock();
        // The block is never touched, so it costs address space and no memory.
        let mut block = Vec::<u8>::new();
        let result = block.try_reserve_exact(bytes);
        std::hint::black_box(&block);
        result.is_ok()
    };
    if bytes <= SMALL || usize::try_from(bytes).is_ok_and(is_granted) {
        return Ok(());
    }
    let message = format!(
        "this much data needs at least {} MiB more memory, which is past the system's limit",
        bytes >> 20
    );
    let problem = Diagnostic::error("too-large", message);
    Err(problem.help("split the data into several files, or allow loreport more memory").into())
}

/// Refuses a text of `bytes` on which a job would run out of memory.
pub fn require_memory_for_text(bytes: u64) -> crate::Result<()> {
    require_memory(bytes * MEMORY_PER_BYTE)
}

/// Counts values as they are read, so that a refusal comes before their memory is spent.
#[derive(Debug, Default)]
pub struct ValueCount(usize);

impl ValueCount {
    /// Counts `more` values.
    #[inline]
    pub fn add(&mut self, more: usize) -> crate::Result<()> {
        /// How many values come between two checks. It divides the limit.
        const STEP: usize = 125_000;
        let before = self.0;
        self.0 += more;
        if before.div_ceil(STEP) == self.0.div_ceil(STEP) { Ok(()) } else { self.check() }
    }

    fn check(&self) -> crate::Result<()> {
        if self.0 > MAX_VALUES {
            let limit = MAX_VALUES / 1_000_000;
            let message = format!("the data has more than the limit of {limit} million values");
            return Err(Diagnostic { message, ..too_large() }.into());
        }
        require_memory(self.0 as u64 * MEMORY_PER_VALUE)
    }
}

/// Refuses a dataset that is past [`MAX_VALUES`], or on which a job would run out of memory.
/// `weight` is the job's cost as a multiple of the usual one.
pub fn require_manageable(dataset: &Dataset, weight: u64) -> crate::Result<()> {
    let values_in = |record: &Record| {
        let mut values = 0;
        record.fields.walk(&mut |_| values += 1);
        values
    };
    let values = dataset.records.par_iter().with_min_len(256).map(values_in).sum();
    ValueCount(values).check()?;
    let records = dataset.records.len() as u64;
    require_memory(weight * (records * MEMORY_PER_RECORD + values as u64 * MEMORY_PER_VALUE))
}

/// Refuses a stored file, described by `what`, whose version this release does not know.
pub fn require_known_version(what: &str, version: u64) -> crate::Result<()> {
    require_version(what, version, STORED_VERSION)
}

/// Refuses a version outside 1 to `newest`, for a kind of stored file that has had several.
pub fn require_version(what: &str, version: u64, newest: u64) -> crate::Result<()> {
    if (1..=newest).contains(&version) {
        return Ok(());
    }
    let known =
        if newest == 1 { "version 1".to_owned() } else { format!("versions 1 to {newest}") };
    let message =
        format!("this {what} has format version {version}, and this loreport reads {known}");
    Err(Diagnostic::error("newer-version", message).help("install a newer loreport").into())
}
