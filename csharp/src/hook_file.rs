//! A step's C# file: the stubs that `scaffold` writes, and what the checks read in it.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use savewright_compiler::emit::stub::{self, HookStub};
use savewright_compiler::project::StepLanguage;
use savewright_model::program::{Hook, HookSignature};
use savewright_model::{Link, StepId, Type, TypeDef};

use crate::literal::list;
use crate::namespace::Namespace;
use crate::parts::Parts;
use crate::{Settings, names};

pub const CONTEXT: &str = "global::Savewright.MigrationContext";

/// What a step's file imports. It does so from `global::`, since any later version may bring a type
/// named `System`.
const USINGS: [&str; 4] = ["System", "System.Collections.Generic", "System.Numerics", "Savewright"];

/// Gives each hook a method's name of its own.
pub fn method_names(link: Link<'_>, hooks: &[Hook<'_>]) -> Vec<String> {
    let taken = [
        link.id().hooks_type(),
        names::version(link.old.version),
        names::version(link.new.version),
    ];
    let taken = taken.iter().map(String::as_str).chain(["Carry"]).chain(names::METHODS);
    let name = |hook: &Hook<'_>| hook.name.split('.').map(names::pascal).collect();
    names::unique(hooks.iter().map(name), &Vec::from_iter(taken))
}

/// Prints a hook's method up to its body, and lists the names of its parameters.
pub fn signature(
    name: &str,
    hook: &Hook<'_>,
    old: &Namespace<'_>,
    new: &Namespace<'_>,
) -> (String, Vec<String>) {
    let own = new.named(hook.new_type);
    let field = |name: &str, ty: &Type| (names::camel(name), old.ty(ty));
    let (inputs, result, adjusted) = match &hook.signature {
        HookSignature::Convert { old: from, new: to } => {
            (vec![field("old", from)], new.ty(to), None)
        }
        HookSignature::Prune => {
            (vec![("old".into(), old.named(&hook.place.type_name))], format!("{own}?"), None)
        }
        HookSignature::Variant(fields) => {
            (fields.iter().map(|(name, ty)| field(name, ty)).collect(), format!("{own}?"), None)
        }
        HookSignature::Adjust(removed) => {
            let by = if let TypeDef::Struct(_) = new.def(hook.new_type) { "" } else { "ref " };
            (
                removed.iter().map(|own| field(&own.name, &own.ty)).collect(),
                "void".into(),
                Some(format!("{by}{own}")),
            )
        }
    };
    let (parameters, mut types): (Vec<_>, Vec<_>) = inputs.into_iter().unzip();
    let mut parameters = names::unique(parameters, &["next", "context"]);
    for (name, ty) in
        adjusted.map(|ty| ("next", ty)).into_iter().chain([("context", CONTEXT.into())])
    {
        parameters.push(name.into());
        types.push(ty);
    }
    let inputs = list(types.iter().zip(&parameters).map(|(ty, name)| format!("{ty} {name}")));
    (format!("private partial {result} {name}({inputs})"), parameters)
}

impl StepLanguage for Settings {
    fn name(&self) -> &'static str {
        "C#"
    }

    fn folder(&self) -> &Path {
        &self.migrations
    }

    fn file_name(&self, step: StepId) -> String {
        format!("{}.cs", step.hooks_type())
    }

    fn hooks(&self, link: Link<'_>) -> Vec<HookStub> {
        let (parts, hooks) =
            (Parts::new("", ""), link.step.hooks(&link.old.types, &link.new.types));
        let [old, new] = [link.old, link.new].map(|schema| {
            let mut namespace = Namespace::frozen(schema, "", "", &parts);
            namespace.path = names::version(schema.version);
            namespace
        });
        let stubs = method_names(link, &hooks).into_iter().zip(&hooks).map(|(name, hook)| {
            let (signature, parameters) = signature(&name, hook, &old, &new);
            let signature = USINGS.iter().rfold(signature, |text, own| text.replace(&format!("global::{own}."), ""));
            let (rule, how) = (hook.rules.join(", "), stub::advice(hook).replace("`new`", "`next`").replace("`None`", "null"));
            let stub = format!(
                "        // {rule}: {how}\n        {signature}\n        {{\n#error write the hook for `{rule}`\n        }}\n"
            );
            HookStub { name, place: hook.place.clone(), parameters, rule, stub }
        });
        stubs.collect()
    }

    fn methods(&self, text: &str) -> BTreeMap<String, usize> {
        let tokens = Vec::from_iter(tokens(text).into_iter().map(|range| &text[range]));
        let declarations = tokens.split(|token| [";", "{", "}", "="].contains(token));
        declarations
            .filter_map(|own| {
                method(
                    own.rsplit(|token| *token == "partial")
                        .next()
                        .filter(|rest| rest.len() < own.len())?,
                )
            })
            .collect()
    }

    fn doubt(&self, doubt: &str) -> String {
        format!("#error {}; then delete this line\n", doubt.replace('\n', " "))
    }

    fn with_hooks(&self, text: Option<&str>, identity: &str, step: StepId, stubs: &str) -> String {
        let class = step.hooks_type();
        if let Some((text, end)) = text.and_then(|text| Some((text, class_end(text, &class)?))) {
            let (before, after) = text.split_at(text[..end].trim_end_matches([' ', '\t']).len());
            return format!("{before}\n{stubs}{after}");
        }
        let is_used = |name: &&str| !name.ends_with("Numerics") || stubs.contains("BigInteger");
        let usings = String::from_iter(
            USINGS.into_iter().filter(is_used).map(|name| format!("    using global::{name};\n")),
        );
        let (namespace, [old, new]) =
            (names::history(&self.namespace, identity), [step.from, step.to].map(names::version));
        format!(
            "{}#nullable enable\nnamespace {namespace}\n{{\n{usings}
    // The step from version {} to version {}. Name only the types in {old} and {new} here, and it compiles for ever.
    // An object lives for one load, so its fields can take data from one hook to a later one.
    internal sealed partial class {class}\n    {{\n{stubs}    }}\n}}\n",
            text.map_or(String::new(), |text| format!("{text}\n")),
            step.from,
            step.to,
        )
    }

    fn placeholders(&self, text: &str) -> Vec<Range<usize>> {
        let is_stub = |token: &str| {
            token == "NotImplementedException"
                || token
                    .strip_prefix('#')
                    .is_some_and(|rest| rest.trim_start().starts_with("error"))
        };
        tokens(text).into_iter().filter(|range| is_stub(&text[range.clone()])).collect()
    }
}

/// Gives the name and the number of parameters, from the tokens of a result type and a signature.
fn method(tokens: &[&str]) -> Option<(String, usize)> {
    let (mut depth, mut commas) = (0, 0);
    for (at, token) in tokens.iter().enumerate().rev().filter(|_| tokens.last() == Some(&")")) {
        match *token {
            ")" | ">" | "]" => depth += 1,
            "(" if depth == 1 => return Some((tokens[..at].last()?.to_string(), commas + 1)),
            "(" | "<" | "[" => depth -= 1,
            "," if depth == 1 => commas += 1,
            _ => {}
        }
    }
    None
}

/// Finds the brace that closes this class.
fn class_end(text: &str, class: &str) -> Option<usize> {
    let tokens = tokens(text);
    let start = tokens
        .windows(2)
        .position(|pair| [&text[pair[0].clone()], &text[pair[1].clone()]] == ["class", class])?;
    let mut depth = 0;
    let closes = |range: &&Range<usize>| {
        let token = &text[(*range).clone()];
        depth += i32::from(token == "{") - i32::from(token == "}");
        token == "}" && depth == 0
    };
    tokens[start..].iter().find(closes).map(|range| range.start)
}

/// Cuts C# into words, marks, literals and directives, and leaves out its comments.
fn tokens(text: &str) -> Vec<Range<usize>> {
    let (mut tokens, mut at) = (Vec::new(), 0);
    while let Some(c) = text[at..].chars().next() {
        let rest = &text[at..];
        let through = |skip: usize, end: &str| {
            rest[skip..].find(end).map_or(rest.len(), |found| skip + found + end.len())
        };
        let is_comment = rest.starts_with("//") || rest.starts_with("/*");
        let len = match c {
            _ if rest.starts_with("/*") => through(2, "*/"),
            _ if is_comment || c == '#' => rest.find(['\r', '\n']).unwrap_or(rest.len()),
            // A doubled quote in a verbatim string starts another, which is as good.
            '"' if text[..at].trim_end_matches('$').ends_with(['@', '"']) => through(1, "\""),
            _ if rest.starts_with("\"\"\"") => through(3, "\"\"\""),
            '"' | '\'' => {
                let mut is_escaped = false;
                let ends = |own: char| {
                    !std::mem::replace(&mut is_escaped, false) && {
                        is_escaped = own == '\\';
                        own == c || own == '\n'
                    }
                };
                rest[1..].find(ends).map_or(rest.len(), |end| end + 2)
            }
            _ => rest.find(|c| !names::is_allowed(c)).unwrap_or(rest.len()).max(c.len_utf8()),
        };
        tokens.extend((!is_comment && !c.is_whitespace()).then_some(at..at + len));
        at += len;
    }
    tokens
}
