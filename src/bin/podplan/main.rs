//! podplan
fn main() {}
