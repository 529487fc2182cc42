//! The codes of the books that each edition of Chummer has.

pub(crate) const SR5_BOOKS: &str = "2050 AET AP BB BLB BOTL BTB CA CF DATG DT DTD DTR FA GE GH3 GRST2019 HAMG \
    HKS HS HT KC KK LCD NF NP PBG PGG PZG QSR R5 RF RG SAG SASS SFB SFCC SFCR SFM SFME SFMO SG SGE \
    SHB SHB2 SHB3 SHB4 SL SLG2 SLG3 SLG7 SOTG SOXG SPS SR5 SRM0803 SRM0804 SS SSP SW TCT TSG TVG";

pub(crate) const SR4_BOOKS: &str = "2050 AR ARF ARG ART AT AU AUG CI COD DG DW EWA GC GH GH2 GH3 HP LOP MST \
    MST2 PB PG PZ RBB RBBG RC RW SA SDN SG SH SL SM SOX SR4 TOD UCL UN US WA WAR WS";

/// Whether `code` is a book of SR5 that SR4 does not have.
pub(crate) fn is_sr5_book(code: &str) -> bool {
    let has_code = |books: &str| books.split(' ').any(|known| known == code);
    has_code(SR5_BOOKS) && !has_code(SR4_BOOKS)
}
