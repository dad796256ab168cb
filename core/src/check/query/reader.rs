//! Lays the parser's tree over the text that it came from. The parser keeps no positions, and never sees a rule's
//! template; here `<<.Field>>` is read as a word.

use std::ops::Range;

use promql_parser::parser::{Expr, VectorSelector, value::ValueType};

use super::{Aggregate, Form, Selector, Term, selector::WrittenMatcher};
use crate::{replay::Extent, time::Millis};

/// `None` when the text has another structure than the tree, as a template with `if` may.
pub fn read(expr: &Expr, text: &str) -> Option<Term> {
    let mut reader = Reader { text, tokens: tokens(text), next: 0 };
    reader.term(expr).filter(|_| reader.next == reader.tokens.len())
}

struct Reader<'a> {
    text: &'a str,
    tokens: Vec<Range<usize>>,
    next: usize,
}

impl Reader<'_> {
    fn term(&mut self, expr: &Expr) -> Option<Term> {
        let start = self.tokens.get(self.next)?.start;
        while !matches!(expr, Expr::Binary(_)) && self.accept(&["+"]) {}
        let (form, parts) = match expr {
            Expr::Paren(paren) => {
                self.expect("(")?;
                let inner = self.term(&paren.expr)?;
                return Some(Term { span: start..self.expect(")")?.end, ..inner });
            }
            Expr::NumberLiteral(number) => {
                while self.accept(&["-", "+"]) {}
                self.take().map(|_| (Form::Number(number.val), Vec::new()))?
            }
            Expr::StringLiteral(text) => self.take().map(|_| (Form::Text(text.val.clone()), Vec::new()))?,
            Expr::Unary(unary) => (self.expect("-").map(|_| Form::Negation)?, vec![self.term(&unary.expr)?]),
            Expr::VectorSelector(selector) => (self.selector(selector, None)?, Vec::new()),
            Expr::MatrixSelector(matrix) => {
                (self.selector(&matrix.vs, Some(matrix.range.as_millis() as Millis))?, Vec::new())
            }
            Expr::Subquery(subquery) => {
                let inner = self.term(&subquery.expr)?;
                let inside = self.group("[", "]")?;
                self.shifts();
                let millis = |length: std::time::Duration| length.as_millis() as Millis;
                (Form::Subquery { range: millis(subquery.range), step: subquery.step.map(millis), inside }, vec![inner])
            }
            Expr::Call(call) => {
                self.take()?;
                (Form::Call(call.func.name), self.arguments(call.args.args.iter().map(|argument| &**argument))?)
            }
            Expr::Aggregate(aggregate) => {
                self.take()?;
                let before = self.grouping();
                let mut parts = self.arguments(aggregate.param.iter().chain([&aggregate.expr]).map(|part| &**part))?;
                parts.reverse();
                let (op, list) = (aggregate.op.to_string(), before.or_else(|| self.grouping()));
                (Form::Aggregate(Aggregate { op, grouping: aggregate.modifier.clone(), list }), parts)
            }
            Expr::Binary(binary) => {
                let left = self.term(&binary.lhs)?;
                self.take()?;
                self.accept(&["bool"]);
                while self.accept(&["on", "ignoring", "group_left", "group_right"]) {
                    self.group("(", ")");
                }
                (Form::Binary(binary.op.to_string(), binary.modifier.clone()), vec![left, self.term(&binary.rhs)?])
            }
            Expr::Extension(_) => return None,
        };
        let span = start..self.end();
        let is_scalar = expr.value_type() == ValueType::Scalar;
        Some(Term { form, bare: span.clone(), span, parts, is_scalar, extent: Extent::of(expr) })
    }

    fn selector(&mut self, parsed: &VectorSelector, range: Option<Millis>) -> Option<Form> {
        let start = self.tokens.get(self.next)?.start;
        let name = if self.is_at(&["{"]) { None } else { self.take() };
        let first = self.next;
        let braces = self.group("{", "}");
        let inside = self.tokens.get(first..self.next).unwrap_or_default();
        let is_operator = |token: &Range<usize>| matches!(&self.text[token.clone()], "=" | "!=" | "=~" | "!~");
        let written = inside.windows(3).filter(|three| is_operator(&three[1])).map(|three| WrittenMatcher {
            label: three[0].clone(),
            span: three[0].start..three[2].end,
            text: [0, 1, 2].map(|index| self.text[three[index].clone()].to_owned()),
        });
        let mut selector = Selector::new(parsed, start..self.end(), written.collect());
        (selector.name_span, selector.braces) = (name, braces);
        if let Some(length) = range {
            selector.range = Some((length, self.group("[", "]")?));
        }
        self.shifts();
        Some(Form::Select(selector))
    }

    fn arguments<'e>(&mut self, all: impl Iterator<Item = &'e Expr>) -> Option<Vec<Term>> {
        self.expect("(")?;
        let mut terms = Vec::new();
        for argument in all {
            terms.push(self.term(argument)?);
            self.accept(&[","]);
        }
        self.expect(")").map(|_| terms)
    }

    fn grouping(&mut self) -> Option<Range<usize>> {
        if self.accept(&["by", "without"]) { self.group("(", ")") } else { None }
    }

    /// `offset 5m` and `@ end()`.
    fn shifts(&mut self) {
        while self.accept(&["offset", "@"]) {
            self.accept(&["-", "+"]);
            self.take();
            self.group("(", ")");
        }
    }

    /// What is between two brackets that hold no others.
    fn group(&mut self, open: &str, close: &str) -> Option<Range<usize>> {
        let start = self.expect(open)?.end;
        while !self.is_at(&[close]) {
            self.take()?;
        }
        self.take().map(|closing| start..closing.start)
    }

    fn is_at(&self, words: &[&str]) -> bool {
        let token = self.tokens.get(self.next);
        token.is_some_and(|token| words.iter().any(|word| self.text[token.clone()].eq_ignore_ascii_case(word)))
    }

    fn accept(&mut self, words: &[&str]) -> bool {
        self.is_at(words) && self.take().is_some()
    }

    fn expect(&mut self, word: &str) -> Option<Range<usize>> {
        if self.is_at(&[word]) { self.take() } else { None }
    }

    fn take(&mut self) -> Option<Range<usize>> {
        let token = self.tokens.get(self.next)?.clone();
        self.next += 1;
        Some(token)
    }

    fn end(&self) -> usize {
        self.tokens[..self.next].last().map_or(0, |token| token.end)
    }
}

fn tokens(text: &str) -> Vec<Range<usize>> {
    let (mut tokens, mut start) = (Vec::<Range<usize>>::new(), 0);
    let is_word =
        |token: &str| token.starts_with(|c: char| c.is_alphanumeric() || "_:".contains(c)) || token.starts_with("<<");
    while let Some(rest) = text.get(start..).filter(|rest| !rest.is_empty()) {
        let length = match rest.strip_prefix("<<").and_then(|action| action.find(">>")) {
            Some(end) => end + 4,
            None if rest.starts_with("=~") || rest.starts_with("!~") => 2,
            None => crate::promql::token_length(rest, false),
        };
        let token = &rest[..length];
        match tokens.last_mut() {
            _ if token.starts_with('#') || token.trim().is_empty() => {}
            Some(last) if last.end == start && is_word(token) && is_word(&text[last.clone()]) => last.end += length,
            _ => tokens.push(start..start + length),
        }
        start += length;
    }
    tokens
}
