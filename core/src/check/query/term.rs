//! The tree of a query.

use std::ops::Range;

use promql_parser::parser::{BinModifier, LabelModifier};

use super::Selector;
use crate::{replay::Extent, time::Millis};

#[derive(Clone, Debug)]
pub struct Term {
    pub form: Form,
    /// In the query as written, with the parentheses around it.
    pub span: Range<usize>,
    /// Without those parentheses.
    pub bare: Range<usize>,
    /// Operands, or arguments. An aggregation's parameter comes after its operand.
    pub parts: Vec<Term>,
    pub is_scalar: bool,
    pub extent: Option<Extent>,
}

#[derive(Clone, Debug)]
pub enum Form {
    Number(f64),
    Text(String),
    Select(Selector),
    Call(&'static str),
    Aggregate(Aggregate),
    Binary(String, Option<BinModifier>),
    Negation,
    /// `inside` is what is between the brackets.
    Subquery {
        range: Millis,
        step: Option<Millis>,
        inside: Range<usize>,
    },
}

#[derive(Clone, Debug)]
pub struct Aggregate {
    pub op: String,
    pub grouping: Option<LabelModifier>,
    /// What is between the parentheses of `by` or `without`.
    pub list: Option<Range<usize>>,
}

impl Term {
    /// Every term, each before its parts.
    pub fn all(&self) -> Vec<&Self> {
        self.paths().into_iter().map(|(term, _)| term).collect()
    }

    /// Every term, with the terms around it from the innermost outward.
    pub fn paths(&self) -> Vec<(&Self, Vec<&Self>)> {
        let (mut found, mut pending) = (Vec::new(), vec![(self, Vec::new())]);
        while let Some((term, around)) = pending.pop() {
            pending.extend(term.parts.iter().rev().map(|part| (part, [&[term], &around[..]].concat())));
            found.push((term, around));
        }
        found
    }

    pub fn contains(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || self.parts.iter().any(|part| part.contains(other))
    }

    pub fn selector(&self) -> Option<&Selector> {
        if let Form::Select(selector) = &self.form { Some(selector) } else { None }
    }

    pub fn selectors(&self) -> Vec<&Selector> {
        self.all().into_iter().filter_map(Self::selector).collect()
    }

    /// The selectors whose values reach the result, unlike those that only filter or label it.
    pub fn sources(&self) -> Vec<&Selector> {
        match (&self.form, self.binary()) {
            (Form::Select(selector), _) => vec![selector],
            (_, Some(("and" | "unless", left, _))) => left.sources(),
            (_, Some(("*", left, right))) if self.is_join() && right.selectors().iter().all(|it| it.is_metadata()) => {
                left.sources()
            }
            _ if self.function().is_some_and(|name| name.starts_with("absent")) => Vec::new(),
            _ => self.parts.iter().flat_map(Self::sources).collect(),
        }
    }

    pub fn function(&self) -> Option<&'static str> {
        if let Form::Call(name) = self.form { Some(name) } else { None }
    }

    pub fn aggregate(&self) -> Option<(&Aggregate, &Self)> {
        if let Form::Aggregate(aggregate) = &self.form { Some((aggregate, self.parts.first()?)) } else { None }
    }

    /// The name of the function or aggregation, or "".
    pub fn name(&self) -> &str {
        self.aggregate().map(|(aggregate, _)| &*aggregate.op).or(self.function()).unwrap_or_default()
    }

    pub fn name_span(&self) -> Range<usize> {
        self.bare.start..self.bare.start + self.name().len()
    }

    pub fn binary(&self) -> Option<(&str, &Self, &Self)> {
        match (&self.form, &self.parts[..]) {
            (Form::Binary(op, _), [left, right]) => Some((op, left, right)),
            _ => None,
        }
    }

    /// An operator with `on` or `ignoring`.
    pub fn is_join(&self) -> bool {
        matches!(&self.form, Form::Binary(_, Some(modifier)) if modifier.matching.is_some())
    }

    pub fn is_comparison(&self) -> bool {
        matches!(self.binary(), Some((">" | ">=" | "<" | "<=" | "==" | "!=", ..)))
    }

    /// The dividend and the divisor, when both come from series.
    pub fn ratio(&self) -> Option<(&Self, &Self)> {
        let ("/", dividend, divisor) = self.binary()? else { return None };
        (!dividend.selectors().is_empty() && !divisor.selectors().is_empty()).then_some((dividend, divisor))
    }

    pub fn constant(&self) -> Option<f64> {
        match (&self.form, self.binary()) {
            (Form::Number(number), _) => Some(*number),
            (Form::Negation, _) => Some(-self.parts.first()?.constant()?),
            (Form::Call("vector"), _) => self.parts.first()?.constant(),
            (_, Some((op, left, right))) => match (op, left.constant()?, right.constant()?) {
                ("+", left, right) => Some(left + right),
                ("-", left, right) => Some(left - right),
                ("*", left, right) => Some(left * right),
                ("/", left, right) => Some(left / right),
                _ => None,
            },
            _ => None,
        }
    }

    /// The range that a selector or a subquery covers.
    pub fn range(&self) -> Option<Millis> {
        match &self.form {
            Form::Select(selector) => selector.range.as_ref().map(|(length, _)| *length),
            Form::Subquery { range, .. } => Some(*range),
            _ => None,
        }
    }

    /// Whether this function compares samples of one series.
    pub fn measures_change(&self) -> bool {
        matches!(self.function(), Some("rate" | "irate" | "increase" | "delta" | "idelta" | "deriv" | "predict_linear"))
    }
}
