//! The codes of the books that each edition of Chummer has.

use crate::tables::GAME;

pub(crate) const SR4_BOOKS: &str = "2050 AR ARF ARG ART AT AU AUG CI COD DG DW EWA GC GH GH2 GH3 HP LOP MST \
    MST2 PB PG PZ RBB RBBG RC RW SA SDN SG SH SL SM SOX SR4 TOD UCL UN US WA WAR WS";

/// Whether `code` is a book of SR5 that SR4 does not have.
pub(crate) fn is_sr5_book(code: &str) -> bool {
    GAME.book_codes.contains(&code) && !SR4_BOOKS.split(' ').any(|known| known == code)
}
