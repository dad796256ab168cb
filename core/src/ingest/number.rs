//! Sample values and timestamps. The scanners take the common spellings; the standard library takes the rest.

use super::fault;
use crate::{Result, time::LATEST};

const POWERS_OF_TEN: [f64; 16] = [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];

/// Digits with an optional fraction, few enough that a float holds them exactly.
#[derive(Clone, Copy)]
pub struct Decimal {
    digits: u64,
    places: usize,
}

impl Decimal {
    /// The decimal that `bytes` start with, and what follows it.
    #[expect(clippy::inline_always, reason = "the WASM, built for size, would call it twice per sample")]
    #[inline(always)]
    pub fn scan(bytes: &[u8]) -> Option<(Self, &[u8])> {
        let (mut digits, mut rest) = scan_digits(0, bytes);
        let whole = bytes.len() - rest.len();
        let mut places = 0;
        if let [b'.', fraction @ ..] = rest {
            (digits, rest) = scan_digits(digits, fraction);
            places = fraction.len() - rest.len();
        }
        (whole > 0 && whole + places < POWERS_OF_TEN.len()).then_some((Self { digits, places }, rest))
    }

    /// Correctly rounded, since both operands are exact.
    #[inline]
    pub fn value(self) -> f64 {
        self.digits as i64 as f64 / POWERS_OF_TEN[self.places]
    }

    #[inline]
    pub fn thousandths(self) -> Option<i64> {
        [1000, 100, 10, 1].get(self.places).map(|scale| self.digits as i64 * scale)
    }
}

#[inline]
fn scan_digits(mut number: u64, mut bytes: &[u8]) -> (u64, &[u8]) {
    while let [digit @ b'0'..=b'9', rest @ ..] = bytes {
        number = number.wrapping_mul(10).wrapping_add(u64::from(digit - b'0'));
        bytes = rest;
    }
    (number, bytes)
}

/// As in Prometheus, `NaN` and `Inf` are values, and a number too large for a float is not.
pub fn value(text: &str) -> Result<f64> {
    let overflows = |value: &f64| value.is_infinite() && text.ends_with(|last: char| last.is_ascii_digit());
    text.parse().ok().filter(|value| !overflows(value)).ok_or_else(|| fault::not_a_number(text))
}

/// A timestamp times 1000: milliseconds, if it was written in seconds.
pub fn thousandths(text: &str) -> Result<i64> {
    let exact = Decimal::scan(text.as_bytes()).filter(|(_, rest)| rest.is_empty());
    let rounded = || text.parse().ok().filter(|time: &f64| time.is_finite()).map(|time| (time * 1000.0).round() as i64);
    let time = exact.and_then(|(decimal, _)| decimal.thousandths()).or_else(rounded);
    time.filter(|time| (-LATEST * 1000..=LATEST * 1000).contains(time)).ok_or_else(|| fault::not_a_time(text))
}

/// Milliseconds, from a timestamp in seconds.
pub fn seconds(text: &str) -> Result<i64> {
    Some(thousandths(text)?).filter(|time| time.abs() <= LATEST).ok_or_else(|| fault::not_a_time(text))
}

/// Milliseconds, from a date in Unix milliseconds or seconds, which differ in size for any date after 1973.
pub fn unix(text: &str) -> Result<i64> {
    const FIRST_MILLISECONDS: i64 = 100_000_000_000;
    let time = thousandths(text)?;
    Ok(if time.abs() / 1000 >= FIRST_MILLISECONDS { time / 1000 } else { time })
}
