//! What a conversion approximated, dropped or filled in.
