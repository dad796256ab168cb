//! prometheus-adapter's configuration, in each of the forms that people keep it in.

use super::{
    Place, Resources, Rule,
    chart::{self, SUBCHART},
    field::Field,
    rule::{line, read_template, section},
    tree::{self, Lines, Style},
};
use crate::{Error, Result};

/// The rules that the adapter would load, the chart's default ones included.
#[derive(Clone, Debug, Default)]
pub struct Adapter {
    pub rules: Vec<Rule>,
    pub external_rules: Vec<Rule>,
    pub resource_rules: Option<ResourceRules>,
    /// Where it was read from, in order. Not compared.
    pub origins: Vec<Origin>,
}

impl PartialEq for Adapter {
    fn eq(&self, other: &Self) -> bool {
        self.rules == other.rules
            && self.external_rules == other.external_rules
            && self.resource_rules == other.resource_rules
    }
}

#[derive(Clone, Debug)]
pub struct Origin {
    pub form: Form,
    /// The values or the config file; for a ConfigMap, the file in it.
    pub text: String,
    pub place: Place,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Form {
    ConfigMap {
        name: String,
        namespace: Option<String>,
        key: String,
    },
    File,
    Values {
        /// Under `prometheus-adapter:`, as for a subchart.
        nested: bool,
        /// `rules.existing`: the ConfigMap that the chart mounts in place of all rules in the values.
        existing: Option<String>,
    },
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ResourceRules {
    pub cpu: ResourceRule,
    pub memory: ResourceRule,
    /// A Prometheus duration, or "". The adapter reports it with each sample, and applies it to nothing.
    pub window: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ResourceRule {
    pub container_query: String,
    pub node_query: String,
    pub resources: Resources,
    pub container_label: String,
    pub place: Place,
}

/// What one YAML document says, before the chart's default rules are added.
pub(super) struct Part {
    adapter: Adapter,
    defaults: Defaults,
}

#[derive(Clone, Copy, PartialEq)]
enum Defaults {
    NotValues,
    Unset,
    Set(bool),
}

/// Later rules win a clash of names, as they do within one file. A rule that is given twice stays once.
pub(super) fn combine(parts: Vec<Part>) -> Option<Adapter> {
    let explicit = parts.iter().rev().find(|part| matches!(part.defaults, Defaults::Set(_)));
    let has_defaults = match explicit {
        Some(part) => part.defaults == Defaults::Set(true),
        None => parts.iter().any(|part| part.defaults == Defaults::Unset),
    };
    let mut all =
        Adapter { rules: if has_defaults { chart::default_rules() } else { Vec::new() }, ..Adapter::default() };
    let is_given = !parts.is_empty();
    for Part { adapter, .. } in parts {
        for (kept, added) in [(&mut all.rules, adapter.rules), (&mut all.external_rules, adapter.external_rules)] {
            kept.retain(|rule| !added.contains(rule));
            kept.extend(added);
        }
        all.resource_rules = adapter.resource_rules.or(all.resource_rules);
        all.origins.extend(adapter.origins);
    }
    is_given.then_some(all)
}

/// A document without `kind`: Helm values, the adapter's own file, or just a list of rules.
pub(super) fn read_bare(root: Field, text: Option<&str>) -> Result<Option<Part>> {
    let is_rule = |node: &tree::Node| node.entry("seriesQuery").is_some();
    let has = |key| root.node.entry(key).is_some();
    if root.node.items().iter().any(is_rule) {
        let rules = root.called("rules").items()?.map(Rule::read).collect::<Result<_>>()?;
        return Ok(Some(Part { adapter: Adapter { rules, ..Adapter::default() }, defaults: Defaults::NotValues }));
    }
    let Some(text) = text else { return Ok(None) };
    let rules = root.peek("rules");
    // `helm get values` prints `null` for a release that has none.
    let is_values = rules.is_some_and(Field::is_map)
        || has(SUBCHART)
        || has("metricsRelistInterval")
        || root.peek_path(&["prometheus", "url"]).is_some()
        || matches!(text.trim(), "null" | "{}");
    if is_values {
        return read_values(root, text).map(Some);
    }
    let is_rule_of_other_program =
        |node: &tree::Node| ["alert", "record", "apiGroups"].iter().any(|key| node.entry(key).is_some());
    let has_rules = has("rules") && !rules.is_some_and(|rules| rules.node.items().iter().any(is_rule_of_other_program));
    if has_rules || has("externalRules") || has("resourceRules") {
        return read_file(root, Origin { form: Form::File, text: text.to_owned(), place: root.place() }).map(Some);
    }
    Ok(None)
}

pub(super) fn read_config_map(object: Field) -> Result<Vec<Part>> {
    let metadata = |key| object.peek_path(&["metadata", key]).and_then(Field::scalar).map(str::to_owned);
    let name = metadata("name").unwrap_or_default();
    let mut parts = Vec::new();
    let Some(data) = object.peek("data") else { return Ok(parts) };
    for file in data.node.entries().iter().filter_map(|entry| data.peek(&entry.key)) {
        let Some(text) = file.scalar().filter(|text| is_adapter_file(&name, file.name, text)) else { continue };
        let lines = if file.node.style == Style::Literal {
            Lines::From(file.place().line + 1)
        } else {
            Lines::AllAt(file.node.line)
        };
        let form = Form::ConfigMap { name: name.clone(), namespace: metadata("namespace"), key: file.name.to_owned() };
        let origin = Origin { form, text: text.to_owned(), place: object.place() };
        // Like the adapter, this reads only the file's first document.
        parts.push(match tree::load(text, lines)?.first() {
            None => {
                Part { adapter: Adapter { origins: vec![origin], ..Adapter::default() }, defaults: Defaults::NotValues }
            }
            Some(parsed) if file.name.starts_with("values") => {
                read_values(Field::root(&parsed.root, object.file), text)?
            }
            Some(parsed) => read_file(Field::root(&parsed.root, object.file).called(file.name), origin)?,
        });
    }
    Ok(parts)
}

fn is_adapter_file(config_map: &str, key: &str, text: &str) -> bool {
    let has_rule = ["seriesQuery", "metricsQuery", "containerQuery"].iter().any(|field| text.contains(field));
    let is_blank =
        text.lines().all(|line| matches!(line.trim(), "" | "{}" | "rules:" | "rules: []") || line.starts_with('#'));
    (has_rule && key.rsplit('.').next().is_some_and(|ending| matches!(ending, "yaml" | "yml")))
        || (is_blank && key == "config.yaml" && config_map.contains("adapter"))
}

fn read_file(root: Field, origin: Origin) -> Result<Part> {
    if let Some(rules) = root.peek("rules").filter(|rules| rules.is_map()) {
        return Err(rules.error(
            "The adapter would not start: `rules.custom` is the layout of Helm values, so list the rules directly under `rules`.",
        ));
    }
    root.only(&["rules", "externalRules", "resourceRules"])?;
    let adapter = read_lists(root, ["rules", "externalRules", "resourceRules"], origin)?;
    Ok(Part { adapter, defaults: Defaults::NotValues })
}

fn read_values(root: Field, text: &str) -> Result<Part> {
    let nested = root.node.entry(SUBCHART).is_some();
    let rules = if nested { root.peek_path(&[SUBCHART, "rules"]) } else { root.peek("rules") };
    let existing = rules.map(|rules| rules.text_or_empty("existing")).transpose()?.filter(|name| !name.is_empty());
    let is_replaced = existing.is_some();
    let origin = Origin { form: Form::Values { nested, existing }, text: text.to_owned(), place: root.place() };
    match rules {
        Some(rules) if !rules.is_map() => {
            Err(rules.error("In Helm values `rules` is a map; put this list under `rules.custom`."))
        }
        Some(rules) if !is_replaced => Ok(Part {
            adapter: read_lists(rules, ["custom", "external", "resource"], origin)?,
            // A template's `if` takes any text for true, even "false", and Helm deletes a key that is set to null.
            defaults: match (rules.node.entry("default"), rules.peek("default")) {
                (None, _) => Defaults::Unset,
                (_, None) => Defaults::Set(false),
                (_, Some(flag)) => Defaults::Set(flag.boolean().unwrap_or(!matches!(flag.scalar(), Some("" | "0")))),
            },
        }),
        _ => Ok(Part {
            adapter: Adapter { origins: vec![origin], ..Adapter::default() },
            defaults: if is_replaced { Defaults::Set(false) } else { Defaults::Unset },
        }),
    }
}

fn read_lists(parent: Field, [custom, external, resource]: [&str; 3], origin: Origin) -> Result<Adapter> {
    let is_values = matches!(origin.form, Form::Values { .. });
    // The chart leaves out whatever is empty, be it `[]` or `{}`.
    let given = |key| parent.peek(key).filter(|field| !(is_values && field.node.is_empty()));
    let rules = |key| given(key).map_or(Ok(Vec::new()), |list| list.items()?.map(Rule::read).collect::<Result<_>>());
    Ok(Adapter {
        rules: rules(custom)?,
        external_rules: rules(external)?,
        resource_rules: given(resource).map(ResourceRules::read).transpose()?,
        origins: vec![origin],
    })
}

impl ResourceRules {
    fn read(field: Field) -> Result<Self> {
        field.only(&["cpu", "memory", "window"])?;
        let window = field.text_or_empty("window")?;
        let has_units = window.ends_with(char::is_alphabetic) && promql_parser::util::parse_duration(&window).is_ok();
        if !matches!(window.as_str(), "" | "0" | "0s") && !has_units {
            return Err(bad_window(field));
        }
        Ok(Self {
            cpu: field.optional("cpu", ResourceRule::read)?.unwrap_or_default(),
            memory: field.optional("memory", ResourceRule::read)?.unwrap_or_default(),
            window,
        })
    }

    pub(super) fn to_yaml(&self) -> String {
        section("cpu", &self.cpu.to_yaml()) + &section("memory", &self.memory.to_yaml()) + &line("window", &self.window)
    }
}

fn bad_window(rules: Field) -> Error {
    rules.peek("window").unwrap_or(rules).must_be("a duration such as 3m")
}

impl ResourceRule {
    fn read(field: Field) -> Result<Self> {
        field.only(&["containerQuery", "nodeQuery", "resources", "containerLabel"])?;
        Ok(Self {
            container_query: read_template(field, "containerQuery")?,
            node_query: read_template(field, "nodeQuery")?,
            resources: field.optional("resources", Resources::read)?.unwrap_or_default(),
            container_label: field.text_or_empty("containerLabel")?,
            place: field.place(),
        })
    }

    fn to_yaml(&self) -> String {
        line("containerQuery", &self.container_query)
            + &line("nodeQuery", &self.node_query)
            + &self.resources.to_yaml()
            + &line("containerLabel", &self.container_label)
    }
}
