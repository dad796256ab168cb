//! Kubernetes quantities such as `1500m`, `2Gi` and `25e9`, as the HPA reads them.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Quantity {
    /// Billionths, the finest that Kubernetes keeps. Saturates.
    nano: i128,
}

const NANO_PER_MILLI: i128 = 1_000_000;

impl Quantity {
    pub fn from_milli(milli: i64) -> Self {
        Self { nano: i128::from(milli) * NANO_PER_MILLI }
    }

    /// Thousandths, rounded away from zero. Beyond 64 bits Go's overflow leaves 0.
    pub fn milli(self) -> i64 {
        // Every sync asks, and dividing 128 bits is slow in WASM.
        if let Ok(nano) = u64::try_from(self.nano) {
            return nano.div_ceil(NANO_PER_MILLI as u64) as i64;
        }
        let magnitude = self.nano.unsigned_abs().div_ceil(NANO_PER_MILLI.unsigned_abs());
        i64::try_from(magnitude as i128 * self.nano.signum()).unwrap_or(0)
    }

    /// `AsApproximateFloat64`: the canonical digits times a power of ten, which is not always the nearest float.
    pub fn approximate(self) -> f64 {
        let (mut digits, mut exponent) = (self.nano, 0);
        while digits % 1000 == 0 && exponent < 3 {
            digits /= 1000;
            exponent += 1;
        }
        digits as f64 * [1e-9, 1e-6, 1e-3, 1.0][exponent]
    }
}

impl FromStr for Quantity {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        parse_nano(text.trim()).map(|nano| Self { nano }).ok_or_else(|| {
            Error::new(format!("`{text}` is not a Kubernetes quantity; write a number such as 120, 0.8 or 800m."))
        })
    }
}

fn parse_nano(text: &str) -> Option<i128> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (number, suffix) =
        unsigned.split_at(unsigned.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(unsigned.len()));
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let digits: u128 = format!("{whole}{fraction}").parse().ok()?;
    let (tens, twos) = suffix_powers(suffix)?;
    let scaled = digits.saturating_mul(1 << twos);
    let shift = i64::from(tens) + 9 - fraction.len() as i64;
    let power = 10_u128.saturating_pow(shift.unsigned_abs().min(64) as u32);
    let nano = if shift >= 0 { scaled.saturating_mul(power) } else { scaled.div_ceil(power) };
    let nano = i128::try_from(nano).unwrap_or(i128::MAX);
    Some(if text.starts_with('-') { -nano } else { nano })
}

/// The powers of ten and of two that a suffix stands for.
fn suffix_powers(suffix: &str) -> Option<(i32, usize)> {
    if let Some(index) = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"].iter().position(|known| *known == suffix) {
        return Some((3 * index as i32 - 9, 0));
    }
    if let Some(index) = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"].iter().position(|known| *known == suffix) {
        return Some((0, 10 * (index + 1)));
    }
    Some((suffix.strip_prefix(['e', 'E'])?.parse().ok()?, 0))
}

/// Whole numbers plainly and the rest in thousandths, as `kubectl` shows them.
impl fmt::Display for Quantity {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.milli() {
            milli if milli % 1000 == 0 => write!(out, "{}", milli / 1000),
            milli => write!(out, "{milli}m"),
        }
    }
}

impl Serialize for Quantity {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Quantity {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(QuantityVisitor)
    }
}

struct QuantityVisitor;

impl de::Visitor<'_> for QuantityVisitor {
    type Value = Quantity;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a quantity such as 120, 0.8 or 800m")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Quantity, E> {
        text.parse().map_err(E::custom)
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Quantity, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Quantity, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Quantity, E> {
        self.visit_str(&format!("{number:e}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_every_suffix_family_and_rounds_away_from_zero() {
        let cases = [
            ("120", 120_000),
            ("0.8", 800),
            (".5", 500),
            ("1500m", 1500),
            ("1n", 1),
            ("-1500u", -2),
            ("2Ki", 2_048_000),
            ("25e9", 25_000_000_000_000),
            ("1E-3", 1),
            ("10P", 0),
            ("1e999999", 0),
        ];
        for (text, milli) in cases {
            assert_eq!(text.parse::<Quantity>().map(Quantity::milli), Ok(milli), "{text}");
        }
    }

    #[test]
    fn refuses_what_kubernetes_refuses() {
        for text in ["", "m", "1.2.3", "5ms", "1K", "80%", "1 0", "--1"] {
            assert!(text.parse::<Quantity>().is_err(), "{text}");
        }
    }
}
