//! Adds rules to an adapter's configuration and loses nothing of it: one cluster has one, shared by every team.

use std::ops::Range;

use super::{
    Adapter, Document, Form, Origin, ResourceRules, Rule, Setup, chart,
    chart::SUBCHART,
    field::Field,
    rule::section,
    tree::{Node, Style, root_of},
    yaml,
};
use crate::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// The adapter's own `config.yaml`.
    ConfigFile,
    HelmValues,
}

/// The text of `base` with `rules` among its custom rules. Each takes the place of the last rule that serves the same
/// literal name, or else goes to the end. Where `base` came in this layout, its comments and all other text stay.
/// `Adapter::default()` is the base when there is none.
pub fn merge_rules(base: &Adapter, rules: &[Rule], layout: Layout) -> Result<String> {
    let (loaded, replaced): (Vec<_>, Vec<_>) = base.origins.iter().partition(|origin| existing(origin).is_none());
    if let ([], [values, ..]) = (&loaded[..], &replaced[..]) {
        return Err(values.place.error(format!(
            "These values take all rules from the ConfigMap {} (`rules.existing`); give that ConfigMap to merge into.",
            existing(values).unwrap_or_default()
        )));
    }
    let mut merged = Adapter { origins: Vec::new(), ..base.clone() };
    for rule in rules {
        match position_of(rule, &merged.rules) {
            Some(index) => merged.rules[index] = rule.clone(),
            None => merged.rules.push(rule.clone()),
        }
    }
    let same_layout =
        loaded.iter().find(|origin| matches!(origin.form, Form::Values { .. }) == (layout == Layout::HelmValues));
    let edited = same_layout.and_then(|origin| edit_origin(origin, &merged));
    Ok(edited.unwrap_or_else(|| match layout {
        Layout::ConfigFile => write_file(&merged),
        Layout::HelmValues => write_values(&merged, base),
    }))
}

fn existing(origin: &Origin) -> Option<&str> {
    if let Form::Values { existing, .. } = &origin.form { existing.as_deref() } else { None }
}

fn position_of(rule: &Rule, among: &[Rule]) -> Option<usize> {
    among.iter().rposition(|other| {
        other == rule || (rule.literal_name().is_some() && other.literal_name() == rule.literal_name())
    })
}

fn write_file(adapter: &Adapter) -> String {
    let rules = if adapter.rules.is_empty() { "rules: []\n".to_owned() } else { list("rules", &adapter.rules) };
    rules + &list("externalRules", &adapter.external_rules) + &resource_section("resourceRules", adapter)
}

fn write_values(adapter: &Adapter, base: &Adapter) -> String {
    let defaults = chart::default_rules();
    let custom = adapter.rules.strip_prefix(&defaults[..]);
    // With no base, the release keeps whatever it has.
    let has_base = !base.origins.is_empty() || !base.rules.is_empty();
    let mut body = if has_base { format!("default: {}\n", custom.is_some()) } else { String::new() };
    if base.origins.iter().any(|origin| existing(origin).is_some()) {
        body += "# The chart ignores the rules below while `existing` names a ConfigMap.\nexisting: ''\n";
    }
    body += &list("custom", custom.unwrap_or(&adapter.rules));
    body += &list("external", &adapter.external_rules);
    body += &resource_section("resource", adapter);
    let values = if body.is_empty() { "rules: {}\n".to_owned() } else { section("rules", &body) };
    let is_nested = base.origins.iter().any(|origin| matches!(origin.form, Form::Values { nested: true, .. }));
    if is_nested { section(SUBCHART, &values) } else { values }
}

fn list(key: &str, rules: &[Rule]) -> String {
    section(key, &rules.iter().map(Rule::to_yaml).collect::<String>())
}

fn resource_section(key: &str, adapter: &Adapter) -> String {
    section(key, &adapter.resource_rules.as_ref().map(ResourceRules::to_yaml).unwrap_or_default())
}

/// Edits the user's text until it says what `wanted` does. The result is read back, because an anchor can carry an
/// edit to another place; the second try is on the text with its aliases written out.
fn edit_origin(origin: &Origin, wanted: &Adapter) -> Option<String> {
    let (parent, keys): (&[&str], _) = match origin.form {
        Form::Values { nested: true, .. } => (&[SUBCHART, "rules"], ["custom", "external"]),
        Form::Values { nested: false, .. } => (&["rules"], ["custom", "external"]),
        _ => (&[], ["rules", "externalRules"]),
    };
    let is_values = !parent.is_empty();
    let edit = |mut text: String| {
        for (key, rules) in keys.into_iter().zip([&wanted.rules, &wanted.external_rules]) {
            let own = if is_values { rules.strip_prefix(&chart::default_rules()[..]).unwrap_or(rules) } else { rules };
            text = set_list(text, &[parent, &[key]].concat(), own)?;
        }
        let setup = Setup::parse(&[Document { name: String::new(), text: text.clone() }]).ok()?;
        (setup.adapter.as_ref() == Some(wanted)).then_some(text)
    };
    let line_break = if origin.text.is_empty() || origin.text.ends_with('\n') { "" } else { "\n" };
    edit(origin.text.clone() + line_break).or_else(|| edit(yaml::block(&root_of(&origin.text)?)))
}

/// Makes the list at `path` hold `rules`, touching only the items that differ.
fn set_list(mut text: String, path: &[&str], rules: &[Rule]) -> Option<String> {
    let all_items = || rules.iter().map(Rule::to_yaml).collect::<String>();
    let Some(root) = root_of(&text) else {
        return Some(text + &nest(path, &all_items()));
    };
    let present = Field::root(&root, "").peek_path(path).map(|list| list.node.items()).unwrap_or_default();
    let differs = |item: &Node, rule: &Rule| Rule::read(Field::root(item, "")).ok().as_ref() != Some(rule);
    if present.len() >= rules.len() && !present.iter().zip(rules).any(|(item, rule)| differs(item, rule)) {
        return Some(text);
    }
    if root.is_empty() {
        text.replace_range(root.bytes, "");
        return Some(format!("{}\n{}", text.trim_end(), nest(path, &all_items())).trim_start().to_owned());
    }
    if root.style != Style::Plain {
        return set_list(yaml::block(&root), path, rules);
    }
    let mut node = &root;
    for (depth, key) in path.iter().enumerate() {
        let margin = column(&text, node.entries().first()?.key_bytes.start);
        let Some(entry) = node.entry(key) else {
            text.insert_str(
                next_line(&text, node.bytes.end),
                &yaml::indent(&nest(&path[depth..], &all_items()), margin),
            );
            return Some(text);
        };
        if entry.value.is_empty() || entry.value.style != Style::Plain {
            // `[]`, `null`, brackets or an alias: this one value is written anew, below its key.
            let is_empty = entry.value.is_empty();
            let body = if is_empty { nest(&path[depth + 1..], &all_items()) } else { yaml::block(&entry.value) };
            let colon = entry.key_bytes.end + text.get(entry.key_bytes.end..)?.find(':')? + 1;
            let value_end = if entry.value.bytes.is_empty() { colon } else { entry.value.bytes.end.max(colon) };
            text.insert_str(next_line(&text, value_end), &yaml::indent(&body, margin + 2));
            text.replace_range(colon..value_end, "");
            return if is_empty { Some(text) } else { set_list_once_more(text, path, rules, depth) };
        }
        node = &entry.value;
    }
    let items: Vec<_> = node.items().iter().map(|item| item_lines(&text, item)).collect::<Option<_>>()?;
    let (last_lines, margin) = items.last()?.clone();
    let added: String = rules.iter().skip(items.len()).map(Rule::to_yaml).collect();
    text.insert_str(last_lines.end, &yaml::indent(&added, margin));
    for (((lines, _), item), rule) in items.into_iter().zip(node.items()).zip(rules).rev() {
        if differs(item, rule) {
            // A comment that stands above the old rule may be the user's, so it stays.
            let has_comment = text[..lines.start].lines().last().is_some_and(|line| line.trim_start().starts_with('#'));
            text.replace_range(lines, &yaml::indent(&if has_comment { rule.item() } else { rule.to_yaml() }, margin));
        }
    }
    Some(text)
}

/// Goes on only if the value at `depth` is now in block style, so that this ends on any input.
fn set_list_once_more(text: String, path: &[&str], rules: &[Rule], depth: usize) -> Option<String> {
    let root = root_of(&text)?;
    let rewritten = Field::root(&root, "").peek_path(&path[..=depth])?;
    (rewritten.node.style == Style::Plain).then(|| set_list(text, path, rules))?
}

fn nest(path: &[&str], body: &str) -> String {
    path.iter().rev().fold(body.to_owned(), |body, key| section(key, &body))
}

/// The whole lines of a list item, and the column of its dash.
fn item_lines(text: &str, item: &Node) -> Option<(Range<usize>, usize)> {
    let mut end = item.bytes.start;
    loop {
        let start = end - column(text, end);
        let line = text.get(start..end)?;
        if line.trim_start().starts_with('-') {
            return Some((start..next_line(text, item.bytes.end), super::paste::indentation(line)));
        }
        end = start.checked_sub(1)?;
    }
}

fn column(text: &str, position: usize) -> usize {
    text.as_bytes().iter().take(position).rev().take_while(|byte| **byte != b'\n').count()
}

fn next_line(text: &str, position: usize) -> usize {
    let rest = text.as_bytes().get(position..).unwrap_or_default();
    rest.iter().position(|byte| *byte == b'\n').map_or(text.len(), |offset| position + offset + 1)
}
