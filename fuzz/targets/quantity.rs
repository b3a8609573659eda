//! A quantity prints as text that means the same amount, and its arithmetic never overflows.
#![no_main]

use podplan::api::Quantity;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Some(quantity) = Quantity::parse(text) else { return };
    assert_eq!(Quantity::parse(&quantity.to_string()), Some(quantity));
    assert!((quantity + -quantity).is_zero());
    let _ = (quantity * i64::MAX + quantity * i64::MAX).to_string();
});
