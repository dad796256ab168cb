//! JSON's tokens, from text that may end anywhere.

use std::borrow::Cow;

use crate::{
    Error, Result,
    ingest::{fault, limits, number::Decimal, surroundings::is_space},
    time::{LATEST, Millis},
};

pub enum Token<'a> {
    Punctuation(u8),
    Scalar(Scalar<'a>),
}

pub enum Scalar<'a> {
    String(Cow<'a, str>),
    /// A number, `true`, `false` or `null`, if the JSON is valid.
    Word(&'a str),
}

impl Scalar<'_> {
    pub fn text(&self) -> &str {
        match self {
            Self::String(text) => text,
            Self::Word(word) => word,
        }
    }
}

/// Passes over white space, counting its lines. A final CR stays, as an LF may follow.
pub fn skip_space<'a>(mut text: &'a str, lines: &mut u64) -> &'a str {
    loop {
        let length = match text.as_bytes() {
            [b'\r', b'\n', ..] | [b' ' | b'\t', ..] => 1,
            [b'\n', ..] | [b'\r', _, ..] => {
                *lines += 1;
                1
            }
            [0x80..=0xff, ..] => text.chars().next().filter(|&c| is_space(c)).map_or(0, char::len_utf8),
            _ => 0,
        };
        if length == 0 {
            return text;
        }
        text = &text[length..];
    }
}

/// The token that `text` starts with, and its length; `None` if it is not complete.
pub fn next(text: &str) -> Result<Option<(Token<'_>, usize)>> {
    let bytes = &text.as_bytes()[..text.len().min(limits::LINE_BYTES)];
    let length = match bytes {
        [] | [b'\r'] => return Ok(None),
        [mark @ (b'{' | b'}' | b'[' | b']' | b',' | b':'), ..] => return Ok(Some((Token::Punctuation(*mark), 1))),
        [b'"', ..] => string_length(bytes),
        _ => text
            .char_indices()
            .skip(1)
            .take_while(|&(at, _)| at < bytes.len())
            .find(|&(_, c)| ends_word(c))
            .map(|(at, _)| at),
    };
    let Some(length) = length else {
        return if bytes.len() < limits::LINE_BYTES { Ok(None) } else { Err(fault::too_long()) };
    };
    let raw = &text[..length];
    let scalar = if !raw.starts_with('"') {
        Scalar::Word(raw)
    } else if raw.bytes().any(|byte| byte == b'\\' || byte < b' ') {
        Scalar::String(serde_json::from_str::<String>(raw).map_err(|_| broken_string(raw))?.into())
    } else {
        Scalar::String(raw[1..length - 1].into())
    };
    Ok(Some((Token::Scalar(scalar), length)))
}

fn ends_word(c: char) -> bool {
    is_space(c) || matches!(c, '{' | '}' | '[' | ']' | ',' | ':' | '"')
}

/// Through the closing quote, or else through a line break.
fn string_length(bytes: &[u8]) -> Option<usize> {
    let mut at = 1;
    loop {
        at += memchr::memchr3(b'"', b'\\', b'\n', bytes.get(at..)?)?;
        if bytes[at] != b'\\' {
            return Some(at + 1);
        }
        at += 2;
    }
}

fn broken_string(raw: &str) -> Error {
    if raw.contains(['\n', '\r']) {
        return fault::cut_off("a line ends inside a JSON string");
    }
    Error::new(format!("{} is not a valid JSON string; export the data again.", fault::excerpt(raw)))
}

/// The shortcut for a label as Prometheus writes it: `"pod":"chat-0"`. Returns its name and value, and its length.
pub fn label(text: &str) -> Option<(&str, &str, usize)> {
    let name = plain_string(text)?;
    let value = plain_string(text[name.len() + 2..].strip_prefix(':')?)?;
    Some((name, value, name.len() + value.len() + r#""":"""#.len()))
}

fn plain_string(text: &str) -> Option<&str> {
    let [b'"', inside @ ..] = text.as_bytes() else { return None };
    let mut length = 0;
    while !matches!(inside.get(length)?, b'"' | b'\\' | ..b' ') {
        length += 1;
    }
    (inside[length] == b'"' && length + 2 <= limits::LINE_BYTES).then(|| &text[1..=length])
}

/// The shortcut for nearly all of an export: `[1790000000.518,"12.5"]`. Returns the sample and what follows it.
#[inline]
pub fn sample(bytes: &[u8]) -> Option<(Millis, f64, &[u8])> {
    let [b'[', rest @ ..] = bytes else { return None };
    let (time, [b',', b'"', quoted @ ..]) = Decimal::scan(rest)? else { return None };
    let time = time.thousandths().filter(|&time| time <= LATEST)?;
    if let Some((value, [b'"', b']', rest @ ..])) = Decimal::scan(quoted) {
        return Some((time, value.value(), rest));
    }
    let (value, rest) = quoted.split_at(quoted.iter().take(32).position(|&byte| byte == b'"')?);
    let value = str::from_utf8(value).ok()?.parse().ok().filter(|value: &f64| !value.is_infinite())?;
    Some((time, value, rest.strip_prefix(b"\"]")?))
}
