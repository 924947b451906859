//! Prints the function of each type.

use savewright_model::program::{
    Arm, Becomes, FieldSource, FlagRule, Function, FunctionBody, HookId, HookSignature, MoveOp,
    RecordOps,
};
use savewright_model::{Field, Schema, Type, TypeDef, Version};

use super::{StepPrinter, function_name};
use crate::hook_file::CONTEXT;
use crate::literal::{self, list};
use crate::namespace::BLANK;
use crate::parts::Form;

/// A struct or a variant, in one version: its type's name, and the variant's ID.
type Owner<'a> = (&'a str, Option<i32>);

impl StepPrinter<'_> {
    pub fn function(&mut self, name: &str, function: &Function<'_>) -> String {
        let (old, new, method) =
            (self.old.named(name), self.new.named(function.new_name), function_name(name));
        let result = if function.effects.may_vanish { format!("{new}?") } else { new };
        let parameters = format!("({old} old, {CONTEXT} context)");
        self.variables = 0;
        self.block(format!("private {result} {method}{parameters}"), |this| {
            let value = this.body(name, function, &result);
            this.line(format!("return {value};"));
        });
        if !self.program.hooks.is_empty() {
            self.line("\n/// <summary>Migrates a copy of an old value as this step would in a field that stays, hooks included.</summary>");
            let copy = self.copy(&Type::Named(name.into()), "old");
            self.line(format!("private {result} Carry{parameters} => context.ByHand(() => {method}({copy}, context));"));
        }
        std::mem::take(&mut self.code)
    }

    fn body(&mut self, name: &str, function: &Function<'_>, result: &str) -> String {
        let (own, new) = (Type::Named(function.new_name.into()), self.new.named(function.new_name));
        match &function.body {
            FunctionBody::Convert(hook, None) => self.call(*hook, "old, "),
            FunctionBody::Convert(hook, Some(clamp)) => {
                let value = self.bind(&format!("{new}?"), &self.call(*hook, "old, "));
                self.if_some(&value, |this, some| {
                    let inner =
                        this.clamped(clamp, &format!("{some}.{}", this.new.inner_member(&own)));
                    this.line(format!("return new {new}({inner});"));
                });
                "default".into()
            }
            FunctionBody::Struct(record) => {
                self.record((name, None), (function.new_name, None), record, "old")
            }
            FunctionBody::Enum(arms, adjust) => {
                let value = self.bind(result, "default");
                self.block("switch (old)", |this| {
                    arms.iter().for_each(|arm| this.arm(name, function.new_name, arm, &value))
                });
                self.adjusted(*adjust, value)
            }
            FunctionBody::Flags { kept, removed, adjust } => {
                let value = self.bind(&new, &format!("({new})((ulong)old & {kept:#x}UL)"));
                for (id, rule) in removed {
                    let rule = match rule {
                        FlagRule::Hook(hook) => self.call(*hook, &format!("ref {value}, ")),
                        FlagRule::Replace(id) => format!("{value} |= ({new})(1UL << {id})"),
                    };
                    self.line(format!("if (((ulong)old & 1UL << {id}) != 0) {rule};"));
                }
                self.adjusted(*adjust, value)
            }
            FunctionBody::Newtype(inner) => self.wrapping(
                &new,
                inner,
                &format!("old.{}", self.old.inner_member(&Type::Named(name.into()))),
            ),
        }
    }

    /// Runs the `custom` hook of an enum or of flags, unless the value has vanished.
    fn adjusted(&mut self, hook: Option<HookId>, value: String) -> String {
        let Some(hook) = hook else { return value };
        self.if_some(&value, |this, some| {
            this.line(format!("{};\n{value} = {some};", this.call(hook, &format!("ref {some}, "))));
        });
        value
    }

    fn arm(&mut self, name: &str, new_name: &str, arm: &Arm<'_>, result: &str) {
        let (id, is_class) =
            (arm.old.map(|old| old.id), self.old.is_class(&Type::Named(name.into())));
        let (old, own) = (self.fresh(), Type::Named(new_name.into()));
        let head = match (is_class, id) {
            (true, _) => format!("case {} {old}:", self.old.variant(name, id)),
            (false, Some(_)) => format!("case {}:", self.old.variant(name, id)),
            (false, None) => "default:".into(),
        };
        let arguments = match id {
            Some(_) => self
                .old
                .fields(name, id)
                .iter()
                .map(|(_, member)| format!("{old}.{member}"))
                .collect(),
            None if is_class => {
                self.old.unknown_members(name).map(|member| format!("{old}.{member}")).to_vec()
            }
            None => vec!["(int)old".into(), self.old.value(&Type::Bytes, None)],
        };
        self.block(head, |this| {
            let value = match &arm.becomes {
                Becomes::Kept { new, record, is_on_path } => {
                    let segment = is_on_path.then(|| literal::string(&new.name));
                    this.within(segment.as_deref(), |this| {
                        this.record((name, id), (new_name, Some(new.id)), record, &old)
                    })
                }
                Becomes::Other if is_class => {
                    format!("new {}({})", this.new.variant(new_name, None), list(&arguments))
                }
                Becomes::Other => format!("({})old", this.new.named(new_name)),
                Becomes::Reread => {
                    let (codec, default) =
                        (this.new.codec(&own, Form::default()), this.new.value(&own, None));
                    let (ty, transcoder) = (this.new.named(new_name), this.transcoder(new_name));
                    format!(
                        "context.Reread<{ty}>({}, {codec}, {transcoder}, {default})",
                        list(&arguments)
                    )
                }
                Becomes::Replaced(id) => this.new.new_variant(new_name, *id),
                Becomes::Hook(hook) => this
                    .call(*hook, &String::from_iter(arguments.iter().flat_map(|own| [own, ", "]))),
                Becomes::Uncovered => this.uncovered(&format!("a removed variant of `{name}`")),
            };
            this.line(format!("{result} = {value};\nbreak;"));
        });
    }

    /// Prints the transcoder of a struct whose only field is this enum.
    fn transcoder(&self, name: &str) -> String {
        let mut types = self.new.types.reachable_from(name);
        let root = types
            .iter()
            .map(|(name, _)| name)
            .max_by_key(|name| name.len())
            .unwrap_or(name)
            .to_owned()
            + "_";
        types
            .insert(&root, TypeDef::Struct(vec![Field::new(1, "value", Type::Named(name.into()))]));
        let descriptor = Schema { root, version: Version::FIRST, types }.to_descriptor();
        self.new.parts.add("Transcoder", &format!("({})", literal::bytes(&descriptor)))
    }

    /// Makes the new struct or variant from the variable `value`.
    fn record(
        &mut self,
        old: Owner<'_>,
        new: Owner<'_>,
        record: &RecordOps<'_>,
        value: &str,
    ) -> String {
        let members = self.old.fields(old.0, old.1);
        let member = |field: &Field| {
            let (_, member) =
                members.iter().find(|(own, _)| own.id == field.id).expect("it is one of them");
            format!("{value}.{member}")
        };
        let moved = Vec::from_iter(record.moves.iter().map(|own| self.take(own, value)));
        let mut sets = String::new();
        for ((field, source), (_, name)) in record.fields.iter().zip(self.new.fields(new.0, new.1))
        {
            let value = match source {
                FieldSource::Old(old, conversion) => self.convert(conversion, &member(old)),
                FieldSource::Default => self.made(&field.ty, field.default.as_ref()),
                FieldSource::Fill(literal) => self.made(&field.ty, Some(literal)),
            };
            sets += &format!("{name} = {value},\n");
        }
        let ty = self.new.named(new.0);
        let class = new.1.map_or(ty.clone(), |_| self.new.variant(new.0, new.1));
        let mut result = match self.new.is_class(&Type::Named(new.0.into())) {
            true => self.bind("var", &format!("new {class}(default({BLANK}))\n{{\n{sets}}}")),
            false => class,
        };
        record.moves.iter().zip(&moved).for_each(|(own, value)| self.put(own, value, &result));
        let hook = record.adjust.map(|hook| (hook, &self.program.hooks[hook].signature));
        if let Some((hook, HookSignature::Adjust(removed))) = hook {
            // The hook of a variant may turn it into another.
            let by = new.1.map_or("", |_| {
                result = self.bind(&ty, &result);
                "ref "
            });
            let removed = String::from_iter(removed.iter().map(|field| member(field) + ", "));
            self.line(format!("{};", self.call(hook, &format!("{removed}{by}{result}, "))));
        }
        result
    }

    /// Takes a moved value, before the fields are carried.
    fn take(&mut self, MoveOp { from, conversion, .. }: &MoveOp<'_>, value: &str) -> String {
        let source = from.iter().fold(value.to_owned(), |code, (place, _)| {
            format!("{code}.{}", self.old.member(place))
        });
        // The struct around it may yet be carried as a whole.
        let source = if from.len() > 1 { self.copy(conversion.old, &source) } else { source };
        self.bind("var", &source)
    }

    /// Prints a deep copy of an old value. A step hands on what has not changed, and copies nothing.
    fn copy(&self, ty: &Type, value: &str) -> String {
        match self.old.has_references(ty) {
            true => format!("{}.Clone({value})", self.old.codec(ty, Form::default())),
            false => value.into(),
        }
    }

    /// Puts a moved value in its place. Optional structs on the way are made.
    fn put(&mut self, MoveOp { to, conversion, .. }: &MoveOp<'_>, value: &str, result: &str) {
        let (value, mut target) = (self.convert(conversion, value), result.to_owned());
        let mut is_shared = false;
        for (at, (place, field)) in to.iter().enumerate() {
            target += &format!(".{}", self.new.member(place));
            let Some((inner, _)) = to.get(at + 1) else { break };
            // A hook may give one struct for many values: as its result, or in a field of `next`.
            let maker = self.program.functions.values().find(|own| own.new_name == inner.type_name);
            is_shared |= maker.is_some_and(|own| matches!(own.body, FunctionBody::Convert(..)));
            if is_shared {
                self.line(format!("{target} = {target}?._copy();"));
            }
            is_shared |= maker.is_some_and(|own| own.effects.is_hooked);
            if let Type::Option(holder) = &field.ty {
                self.block(format!("if ({target} is null)"), |this| {
                    let new = this.made(holder, None);
                    this.line(format!("{target} = {new};"));
                });
            }
        }
        self.line(format!("{target} = {value};"));
    }
}
