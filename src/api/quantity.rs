use std::fmt;
use std::ops::{Add, AddAssign, Mul, Neg};

use serde::{Serialize, Serializer};
use serde_json::Value;

const NANO: i128 = 1_000_000_000;
const BINARY_SUFFIXES: [&str; 6] = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
const DECIMAL_SUFFIXES: [&str; 10] = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];

/// An exact Kubernetes quantity, such as `500m` or `20Gi`. It prints in canonical form.
#[derive(Clone, Copy, Debug, Default)]
pub struct Quantity {
    nanos: i128,
    is_binary: bool,
}

impl Quantity {
    /// Reads a string or a number. As in Kubernetes, it is rounded up to a billionth and capped at 2⁶³ − 1.
    pub fn read(value: &Value) -> Option<Self> {
        match value {
            Value::String(text) => Self::parse(text),
            Value::Number(number) => Self::parse(&number.to_string()),
            _ => None,
        }
    }

    /// Reads a quantity's text.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
        let end = unsigned.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(unsigned.len());
        let (number, suffix) = unsigned.split_at(end);
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        let digits: i128 = [whole, fraction].concat().parse().ok()?;
        let binary_power = BINARY_SUFFIXES.iter().position(|known| *known == suffix);
        let exponent = match DECIMAL_SUFFIXES.iter().position(|known| *known == suffix) {
            Some(index) => 3 * index as i64 - 9,
            None if binary_power.is_some() => 0,
            None => suffix.strip_prefix(['e', 'E'])?.parse::<i32>().ok()?.into(),
        };
        let scaled = digits.saturating_mul(binary_power.map_or(1, |power| 1 << (10 * (power + 1))));
        let shift = exponent + 9 - fraction.len() as i64;
        let factor = 10_i128.saturating_pow(shift.unsigned_abs().min(64) as u32);
        let nanos = if shift >= 0 {
            scaled.saturating_mul(factor)
        } else {
            scaled / factor + i128::from(scaled % factor != 0)
        };
        let nanos = nanos.min(i128::from(i64::MAX) * NANO);
        Some(Self {
            nanos: if text.starts_with('-') { -nanos } else { nanos },
            is_binary: binary_power.is_some(),
        })
    }

    /// For people: the canonical form if that is short, or else one decimal place, as in `2.2Gi`.
    pub fn rounded(self) -> String {
        let (exact, size) = (self.to_string(), self.nanos.saturating_abs());
        // Kubernetes writes 2.2Gi in thousandths, and nothing but bytes comes in such numbers.
        let is_binary = self.is_binary || (self.nanos % NANO != 0 && size >= NANO << 20);
        let (base, suffixes) =
            if is_binary { (1024, &BINARY_SUFFIXES[..]) } else { (1000, &DECIMAL_SUFFIXES[4..]) };
        let (mut unit, mut suffix) = (NANO, "");
        for larger in suffixes {
            if size / unit >= base {
                (unit, suffix) = (unit * base, larger);
            }
        }
        let is_short = exact.bytes().filter(u8::is_ascii_digit).count() <= 4;
        if is_short || size < unit / 10 {
            return exact;
        }
        let (sign, tenths) = (if self.is_negative() { "-" } else { "" }, (size / (unit / 20) + 1) / 2);
        format!("{sign}{}.{}{suffix}", tenths / 10, tenths % 10)
    }

    /// Whether it is nothing.
    pub fn is_zero(self) -> bool {
        self.nanos == 0
    }

    /// Whether it is less than nothing.
    pub fn is_negative(self) -> bool {
        self.nanos < 0
    }
}

impl PartialEq for Quantity {
    fn eq(&self, other: &Self) -> bool {
        self.nanos == other.nanos
    }
}

impl Eq for Quantity {}

impl PartialOrd for Quantity {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Quantity {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.nanos.cmp(&other.nanos)
    }
}

impl Add for Quantity {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { nanos: self.nanos.saturating_add(other.nanos), is_binary: self.is_binary || other.is_binary }
    }
}

impl AddAssign for Quantity {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Neg for Quantity {
    type Output = Self;

    fn neg(self) -> Self {
        self * -1
    }
}

impl Mul<i64> for Quantity {
    type Output = Self;

    fn mul(self, count: i64) -> Self {
        Self { nanos: self.nanos.saturating_mul(count.into()), ..self }
    }
}

impl fmt::Display for Quantity {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_zero() {
            return formatter.write_str("0");
        }
        let (mut number, base, suffixes) = if self.is_binary && self.nanos % (1024 * NANO) == 0 {
            (self.nanos / (1024 * NANO), 1024, &BINARY_SUFFIXES[..])
        } else {
            (self.nanos, 1000, &DECIMAL_SUFFIXES[..])
        };
        let mut power = 0;
        while number % base == 0 && power + 1 < suffixes.len() {
            number /= base;
            power += 1;
        }
        write!(formatter, "{number}{}", suffixes[power])
    }
}

impl Serialize for Quantity {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[cfg(feature = "schema")]
impl schemars::JsonSchema for Quantity {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Quantity".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({"type": "string", "description": "A Kubernetes quantity, such as 500m or -20Gi."})
    }
}
