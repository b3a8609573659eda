//! Fields that are not what their schema asks for.

codes! {
    WRONG_TYPE = Error "wrong-type",
    MISSING_FIELD = Error "missing-field",
    INVALID_VALUE = Error "invalid-value",
    DUPLICATE_NAME = Error "duplicate-name",
    CONFLICTING_FIELDS = Error "conflicting-fields",
    UNSUPPORTED_FIELD = Error "unsupported-field",
    UNKNOWN_FIELD = Warning "unknown-field",
    DUPLICATE_KEY = Warning "duplicate-key",
    OBJECT_IGNORED = Warning "object-ignored",
}
