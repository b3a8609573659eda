/// The finite number that decimal text such as `-.5e3` stands for, rounded as it would be in a JSON file.
pub(crate) fn decimal(text: &str) -> Option<f64> {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let unsigned = mantissa.strip_prefix(['+', '-']).unwrap_or(mantissa);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    let digits = [whole, fraction].concat();
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    // JSON takes no leading zero, and no point without a digit on each side.
    let digits = Some(digits.trim_start_matches('0')).filter(|digits| !digits.is_empty()).unwrap_or("0");
    let exponent = i64::from(exponent.parse::<i32>().ok()?) - fraction.len() as i64;
    let size: f64 = serde_json::from_str(&format!("{digits}e{exponent}")).ok()?;
    Some(if mantissa.starts_with('-') { -size } else { size })
}

#[cfg(test)]
mod tests {
    #[test]
    fn it_reads_what_rust_reads() {
        let texts = "0 -0.0 +1.5 .5 5. 007.25 1e3 1E-3 -.5e+3 0.1 2.675 1e22 1e999 . e3 1e 1.2.3 +-1 inf";
        for text in texts.split(' ').chain([""]) {
            assert_eq!(
                super::decimal(text),
                text.parse().ok().filter(|number: &f64| number.is_finite()),
                "{text}"
            );
        }
    }
}
