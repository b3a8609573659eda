//! Rules that only validation reports.

codes! {}
