/// The finite number that decimal text such as `-1.5e3` stands for.
pub(crate) fn decimal(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}
