//! Prints a step's [`Program`] as one part of a class. The team's file is the other part.
//!
//! Each operation writes the statements that it needs, and gives an expression with no effect that
//! anything could see. A value that may vanish is nullable.

mod clamp;
mod conversion;
mod function;

use savewright_compiler::emit::versions::VersionTypes;
use savewright_model::Link;
use savewright_model::program::{HookId, Program};

use crate::hook_file::{self, CONTEXT};
use crate::namespace::Namespace;
use crate::parts::Parts;
use crate::{in_namespace, joined, names};

/// The team's hooks cannot be static, whatever an analyser says.
const INSTANCE: &str =
    "[global::System.Diagnostics.CodeAnalysis.SuppressMessage(\"Performance\", \"CA1822\")]";

pub fn file(namespace: &str, versions: &VersionTypes<'_>, link: Link<'_>) -> String {
    let (identity, class) = (versions.root.timeline.identity(), link.id().hooks_type());
    let rebuilt = versions.brought_between(link.old.version, link.new.version);
    let program = Program::lower(link.old, link.new, link.step, &rebuilt);
    let parts = Parts::new(namespace, &format!("{class}_{identity}"));
    let [old, new] =
        [link.old, link.new].map(|own| Namespace::frozen(own, namespace, identity, &parts));
    let methods = hook_file::method_names(link, &program.hooks);
    let mut members = Vec::from_iter(program.hooks.iter().zip(&methods).map(|(hook, name)| {
        let docs = names::docs(&[hook.rules.join(", ")]);
        format!("{docs}{INSTANCE}\n{};\n", hook_file::signature(name, hook, &old, &new).0)
    }));
    let (from, to, root) =
        (old.named(&link.old.root), new.named(&link.new.root), function_name(&link.old.root));
    members.push(format!(
        "internal {to}? __Run({from} old, {CONTEXT} context) => {root}(old, context);\n"
    ));
    let mut printer =
        StepPrinter { program: &program, old, new, methods, code: String::new(), variables: 0 };
    members
        .extend(program.functions.iter().map(|(name, function)| printer.function(name, function)));
    let code = format!("internal sealed partial class {class}\n{{\n{}}}\n", joined(members));
    joined([in_namespace(&names::history(namespace, identity), &code), parts.finish("")])
}

/// A program, how C# spells its types and its hooks, and the function that is being printed.
struct StepPrinter<'a> {
    program: &'a Program<'a>,
    old: Namespace<'a>,
    new: Namespace<'a>,
    /// The method of each of the program's hooks.
    methods: Vec<String>,
    code: String,
    variables: usize,
}

impl StepPrinter<'_> {
    fn line(&mut self, line: impl AsRef<str>) {
        self.code.extend([line.as_ref(), "\n"]);
    }

    fn block(&mut self, head: impl AsRef<str>, body: impl FnOnce(&mut Self)) {
        self.line(head);
        self.line("{");
        body(self);
        self.line("}");
    }

    /// Prints a block that runs if the value is not null. `body` gets the variable that holds it.
    fn if_some(&mut self, value: &str, body: impl FnOnce(&mut Self, &str)) {
        let some = self.fresh();
        self.block(format!("if ({value} is {{ }} {some})"), |this| body(this, &some));
    }

    fn fresh(&mut self) -> String {
        self.variables += 1;
        format!("v{}", self.variables)
    }

    /// Evaluates it here, and gives its variable.
    fn bind(&mut self, ty: &str, value: &str) -> String {
        let name = self.fresh();
        self.line(format!("{ty} {name} = {value};"));
        name
    }

    /// Runs `body` with this name, index or key on the path.
    fn within<T>(&mut self, segment: Option<&str>, body: impl FnOnce(&mut Self) -> T) -> T {
        segment.inspect(|segment| self.line(format!("context.Enter({segment});")));
        let result = body(self);
        segment.inspect(|_| self.line("context.Leave();"));
        result
    }

    /// Prints a call of a hook with these arguments, each of which has its comma.
    fn call(&self, hook: HookId, arguments: &str) -> String {
        format!("this.{}({arguments}context)", self.methods[hook])
    }

    /// Writes an error for a change that the checks should have refused.
    fn uncovered(&mut self, what: &str) -> String {
        self.line(format!(
            "#error no rule of this migration step covers {what}; add a `convert` rule"
        ));
        "default".into()
    }
}

fn function_name(old_name: &str) -> String {
    format!("__Carry{}", names::word(old_name))
}
