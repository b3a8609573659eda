//! The one text whose reading is kept between calls, for an editor in which only the others change.

use std::cell::Cell;

use crate::input::{File, Input};

thread_local! {
    /// The text that was given last, and its reading once it has been given twice in a row.
    static LAST: Cell<Option<(File, Option<Input>)>> = const { Cell::new(None) };
}

/// The same as an input of this one file.
pub(super) fn read(file: File) -> Input {
    let kept = LAST.take().filter(|(last, _)| *last == file);
    let read = || Input::from_files([file.clone()]);
    // A text that changes at every call is not worth a copy.
    let kept = kept.map(|(_, input)| input.unwrap_or_else(read));
    let input = kept.as_ref().map_or_else(read, Input::copy);
    LAST.set(Some((file, kept)));
    input
}
