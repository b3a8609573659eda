//! RFC 3339 times in whole seconds, by hand: a full parser and printer would be a tenth of the .wasm.

use std::time::Duration;

use jiff::Timestamp;

const DAY: i64 = 86_400;

/// Days from 1970 to the first of a month. Month 13 is the next January.
fn days_to(year: i64, month: i64) -> i64 {
    // Years are counted from March, so that the leap day comes last.
    let (year, month) = if month > 2 { (year, month - 3) } else { (year - 1, month + 9) };
    let leap_days = year.div_euclid(4) - year.div_euclid(100) + year.div_euclid(400);
    year * 365 + leap_days + (153 * month + 2) / 5 - 719_468
}

/// Reads `2025-01-31T09:30:00Z`, with any fraction dropped and an offset as `+08:00` or `+0800`.
pub(crate) fn parse_time(text: &str) -> Option<Timestamp> {
    let number = |text: &str, from: usize, to: usize| {
        text.get(from..to)?
            .bytes()
            .try_fold(0, |sum, digit| digit.is_ascii_digit().then(|| sum * 10 + i64::from(digit - b'0')))
    };
    let marks = [4, 7, 10, 13, 16].map(|index| text.as_bytes().get(index).copied().unwrap_or(0));
    if !matches!(marks, [b'-', b'-', b'T' | b't' | b' ', b':', b':']) {
        return None;
    }
    let (year, month, day) = (number(text, 0, 4)?, number(text, 5, 7)?, number(text, 8, 10)?);
    let (hour, minute, second) = (number(text, 11, 13)?, number(text, 14, 16)?, number(text, 17, 19)?);
    let mut zone = text.get(19..)?;
    if let Some(fraction) = zone.strip_prefix('.') {
        zone = fraction.trim_start_matches(|digit: char| digit.is_ascii_digit());
    }
    let offset = match zone.as_bytes() {
        [b'Z' | b'z'] => 0,
        [sign @ (b'+' | b'-'), _, _, _, _] | [sign @ (b'+' | b'-'), _, _, b':', _, _] => {
            let hours = number(zone, 1, 3).filter(|hours| *hours < 24)?;
            let minutes = number(zone, zone.len() - 2, zone.len()).filter(|minutes| *minutes < 60)?;
            (hours * 60 + minutes) * if *sign == b'+' { 60 } else { -60 }
        }
        _ => return None,
    };
    let days = days_to(year, month) + day - 1;
    let is_real = (1..=12).contains(&month) && day > 0 && days < days_to(year, month + 1);
    let seconds = days * DAY + hour * 3_600 + minute * 60 + second - offset;
    Timestamp::from_second(seconds).ok().filter(|_| is_real && hour < 24 && minute < 60 && second < 60)
}

/// A time as Kubernetes stores it.
pub(crate) fn stamp(time: Timestamp) -> String {
    let (days, seconds) = (time.as_second().div_euclid(DAY), time.as_second().rem_euclid(DAY));
    let mut year = 1971 + (days * 400).div_euclid(146_097);
    while days_to(year, 1) > days {
        year -= 1;
    }
    let month = (1..=12).rfind(|month| days_to(year, *month) <= days).unwrap_or(1);
    let day = days - days_to(year, month) + 1;
    format!(
        "{year:04}-{month:02}-{day:02}T{:02}:{:02}:{:02}Z",
        seconds / 3_600,
        seconds / 60 % 60,
        seconds % 60
    )
}

/// So many seconds later, less any fraction.
pub(crate) fn later(time: Timestamp, seconds: i64) -> Timestamp {
    Timestamp::from_second(time.as_second().saturating_add(seconds)).unwrap_or(Timestamp::MAX)
}

pub(crate) fn seconds(duration: Duration) -> i64 {
    duration.as_secs().try_into().unwrap_or(i64::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_a_full_library_on_any_second_of_four_digit_years() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..50_000 {
            let time =
                Timestamp::from_second(random.i64(days_to(1, 1) * DAY..days_to(9999, 1) * DAY)).unwrap();
            assert_eq!(stamp(time), time.to_string());
            assert_eq!(parse_time(&stamp(time)), Some(time));
        }
    }

    #[test]
    fn reads_offsets_and_refuses_what_is_no_time() {
        for text in ["2024-02-29T23:30:00-01:30", "2024-03-01t09:00:00.999+0800", "2024-03-01 01:00:00z"] {
            assert_eq!(parse_time(text).map(stamp).as_deref(), Some("2024-03-01T01:00:00Z"), "{text}");
        }
        let wrong = [
            "",
            "2023-02-29T00:00:00Z",
            "2024-13-01T00:00:00Z",
            "2024-01-00T00:00:00Z",
            "2024-01-01T24:00:00Z",
        ];
        for text in
            wrong.into_iter().chain(["2024-01-01T00:00:00", "2024-01-01T00:00:0é", "2024-01-01T00:00:00+é00"])
        {
            assert_eq!(parse_time(text), None, "{text}");
        }
    }
}
