//! Bad usage, and input that cannot be read.

codes! {
    UNREADABLE_INPUT = Error "unreadable-input",
    UNREADABLE_CLUSTER = Error "unreadable-cluster",
    INVALID_SYNTAX = Error "invalid-syntax",
    TAB_INDENTATION = Error "tab-indentation",
    UNRENDERED_TEMPLATE = Error "unrendered-template",
    RENDER_FAILED = Error "render-failed",
    EMPTY_INPUT = Error "empty-input",
    NOTHING_TO_PLAN = Error "nothing-to-plan",
    DUPLICATE_CLUSTER = Error "duplicate-cluster",
    INPUT_TOO_LARGE = Error "input-too-large",
    NESTING_TOO_DEEP = Error "nesting-too-deep",
    TOO_MANY_ALIASES = Error "too-many-aliases",
    INVALID_OPTION = Error "invalid-option",
}
