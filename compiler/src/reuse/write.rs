//! Writes the copied hooks into a step's file.

use savewright_model::program::HookSignature;
use savewright_model::{Link, Member, Place, StepId};

use super::copy::Copy;
use super::{Part, Reuse};
use crate::emit::stub::HookStub;
use crate::evolution::hook_code::{HookCode, Role, copied_from};
use crate::evolution::step_source::StepSource;

/// Ends the error in a hook that waits for a draft's.
const WAITING: &str = "and then run `savewright scaffold`, which copies it here";

/// Says whether a hook only waits for the draft's hook that it will be a copy of.
pub(crate) fn is_waiting(hook: &str) -> bool {
    hook.contains(WAITING)
}

/// Starts a body with an error for each doubt.
pub(crate) fn doubted(body: &str, doubts: &[String]) -> String {
    let errors: String = doubts.iter().map(|doubt| format!("\n        {}", error(doubt))).collect();
    body.replacen('{', &format!("{{{errors}"), 1)
}

fn error(doubt: &str) -> String {
    format!("compile_error!({:?});", format!("{doubt}; then delete this line"))
}

/// What a file needs besides its hooks.
#[derive(Default)]
pub(crate) struct Extras {
    needs: Vec<(Role, String, String)>,
    imports: Vec<(Option<String>, String)>,
}

impl Reuse {
    /// Gives each of these stubs the code of the hooks that it stands for.
    pub(crate) fn fill(&self, link: Link<'_>, stubs: &mut [HookStub]) -> Extras {
        let (hooks, mut extras) =
            (link.step.hooks(&link.old.types, &link.new.types), Extras::default());
        let is_placed =
            |part: &Part| hooks.iter().any(|hook| Some(&hook.place) == part.place.as_ref());
        for stub in stubs {
            let Some(hook) = hooks.iter().find(|hook| hook.place == stub.place) else { continue };
            let parts = Vec::from_iter(
                self.parts.iter().filter(|part| part.place.as_ref() == Some(&stub.place)),
            );
            // A hook that stands in for another line's work is a copy too, which no join may repeat.
            let (mut doubts, mut sources) = (Vec::new(), String::new());
            for loss in self.losses_of(link.step).filter(|loss| loss.owner == stub.place) {
                doubts.push(loss.reason.clone());
                sources += &copied_from(&loss.step.to_string(), None);
            }
            for part @ Part { step, original_rules, .. } in
                self.parts.iter().filter(|part| part.owner == stub.place && !is_placed(part))
            {
                doubts.push(format!("the step {step} has a hook for `{original_rules}`, which no rule can call here: do its work in this hook"));
                doubts.extend(part.doubts.iter().cloned());
                sources.extend(part.copy.iter().map(|copy| copy.sources.as_str()));
            }
            if !parts.is_empty() || !doubts.is_empty() {
                stub.stub = method(stub, &hook.signature, &parts, doubts, sources, &mut extras);
            }
        }
        extras
    }

    /// Copies each hook of another line that one of the file's hooks must now call.
    pub(crate) fn beside(&self, link: Link<'_>, own: &HookCode<'_>) -> Extras {
        let mut extras = Extras::default();
        for (name, part, copy) in self.uncopied(link, own) {
            let doubt = format!("call this from `{name}`, and empty it if that makes the same fix");
            extras.add_method(part, copy, &name, &[&part.doubts[..], &[doubt]].concat());
        }
        extras
    }
}

/// Writes a hook that does the work of these parts.
fn method(
    stub: &HookStub,
    signature: &HookSignature<'_>,
    parts: &[&Part],
    mut doubts: Vec<String>,
    mut sources: String,
    extras: &mut Extras,
) -> String {
    let (head, _) = stub.stub.rsplit_once(" {\n").unwrap_or_default();
    let (docs, head) = head.split_at(head.find("    fn ").unwrap_or_default());
    sources.extend(parts.iter().flat_map(|part| &part.copy).map(|copy| copy.sources.as_str()));
    if let Some(part) =
        parts.iter().find(|part| part.copy.as_ref().is_some_and(|copy| copy.is_stub))
    {
        let message = format!("write this hook in {}.rs, {WAITING}", part.step.module());
        return format!("{docs}{sources}{head} {{\n        compile_error!({message:?})\n    }}\n");
    }
    let variant = if let Member::Variant(id) = stub.place.member { Some(id) } else { None };
    let (removed, result) = match signature {
        HookSignature::Adjust(removed) => {
            let place = |id| Some(Place::new(&stub.place.type_name, Member::field(variant, id)));
            (Some(Vec::from_iter(removed.iter().map(|field| place(field.id)))), None)
        }
        HookSignature::Convert { new, .. } => (None, Some(new)),
        HookSignature::Variant(_) | HookSignature::Prune => (None, None),
    };
    let prunes = matches!(signature, HookSignature::Prune);
    let is_widened = |part: &Part| {
        result.is_some_and(|ty| ty.names().next().is_none()) && part.result.as_ref() != result
    };
    if let [part @ Part { copy: Some(copy), .. }] = parts
        && (&part.removed, part.prunes) == (&removed, prunes)
        && !is_widened(part)
    {
        extras.add(copy);
        let body = doubted(&copy.body, &[&part.doubts[..], &doubts].concat());
        return format!("{}{sources}    fn {}{}{body}\n", copy.comments, stub.name, copy.signature);
    }

    let mut calls = String::new();
    let inputs = &stub.parameters[..stub.parameters.len() - 1 - usize::from(removed.is_some())];
    for part in parts {
        let (step, rules) = (part.step, &part.original_rules);
        let Some(copy) = &part.copy else {
            doubts.push(format!(
                "write what {}.rs does for `{rules}`, since that file is not here",
                step.module()
            ));
            continue;
        };
        let name = extras.add_method(part, copy, &stub.name, &part.doubts);
        let input = |place| {
            Some(inputs[removed.as_ref()?.iter().position(|own| own == place)?].clone() + ", ")
        };
        let arguments =
            part.removed.as_ref().map(|own| own.iter().map(input).collect::<Option<String>>());
        calls += &match (arguments, &removed) {
            (Some(Some(arguments)), Some(_)) => {
                format!("\n        self.{name}({arguments}new, context)?;")
            }
            (None, None) if part.prunes && prunes => {
                format!(
                    "\n        let Some(old) = self.{name}(old, context)? else {{ return Ok(None) }};"
                )
            }
            (None, None) => format!(
                "\n        let old = self.{name}({}context)?;",
                inputs.iter().map(|own| format!("{own}, ")).collect::<String>()
            ),
            _ => {
                doubts.push(format!("call `{name}`, which takes other values than this hook gets"));
                continue;
            }
        };
    }
    for (place, name) in removed.iter().flatten().zip(inputs) {
        if !parts.iter().flat_map(|part| part.removed.iter().flatten()).any(|own| own == place) {
            doubts.push(format!("put `{name}` in its new place"));
        }
    }
    let end = match parts.last().is_some_and(|part| is_widened(part)) {
        _ if removed.is_some() => "Ok(())",
        _ if prunes => "Ok(Some(old))",
        true => "Ok(old.into())",
        false => "Ok(old)",
    };
    format!(
        "{docs}{sources}{head} {}\n",
        doubted(&format!("{{{calls}\n        {end}\n    }}"), &doubts)
    )
}

impl Extras {
    fn add(&mut self, copy: &Copy) {
        self.needs.extend(copy.needs.iter().cloned());
        self.imports.extend(copy.imports.iter().cloned());
    }

    /// Adds a hook as a method for another to call, and gives its name.
    fn add_method(&mut self, part: &Part, copy: &Copy, caller: &str, doubts: &[String]) -> String {
        self.add(copy);
        let (name, body) =
            (format!("{caller}_of_{}", part.step.module()), doubted(&copy.body, doubts));
        let code =
            format!("{}{}    fn {name}{}{body}", copy.comments, copy.sources, copy.signature);
        self.needs.push((Role::Method, name.clone(), code.trim_start().into()));
        name
    }

    /// Adds to the text of a step's file what it lacks of these.
    pub(crate) fn add_to(self, text: &mut String, step: StepId) {
        let state = step.hooks_type();
        for (name, path) in self.imports {
            let Some(found) = StepSource::read(text) else { return };
            let is_there = name.map_or(text.contains(&path), |name| found.imported.contains(&name));
            if let Some(end) = found.uses_end.filter(|_| !is_there) {
                text.insert_str(end, &format!("\nuse {path};"));
            }
        }
        let squeezed = |text: &str| text.split_whitespace().collect::<String>();
        let mut seen = Vec::new();
        for (role, name, code) in self.needs {
            let Some(own) = HookCode::read(text, step).map(|code| code.pieces) else { return };
            let mut namesakes =
                own.iter().filter(|piece| piece.role == role && piece.name == name).peekable();
            let is_taken = namesakes.peek().is_some() && !seen.contains(&name);
            if namesakes.any(|piece| squeezed(&text[piece.range.clone()]) == squeezed(&code)) {
                continue;
            }
            match (role, own.iter().find(|piece| piece.role == Role::State)) {
                _ if is_taken => {
                    *text += &format!(
                        "\n{}\n",
                        error(&format!(
                            "a copied hook means another `{name}` than this file has: bring that one over"
                        ))
                    );
                    continue;
                }
                (Role::Field, Some(holder)) => {
                    let before = text[..holder.range.end - 1].trim_end();
                    let gap = match text[..holder.range.end].ends_with(';') {
                        true => " {",
                        false if before.ends_with(['{', ',']) => "",
                        false => ",",
                    };
                    text.replace_range(
                        before.len()..holder.range.end,
                        &format!("{gap}\n    {code},\n}}"),
                    );
                }
                (Role::Method, _) => *text += &format!("\nimpl {state} {{\n    {code}\n}}\n"),
                _ => *text += &format!("\n{code}\n"),
            }
            seen.push(name);
        }
    }
}
