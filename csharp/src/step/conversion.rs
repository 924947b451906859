//! Prints the conversion of one value, through any depth of collections.

use savewright_model::program::{Conversion, Op};
use savewright_model::{Literal, Type};

use super::{StepPrinter, function_name};
use crate::literal::{self, list};
use crate::namespace::{Namespace, RULES, has_boxed_key};
use crate::parts::{Form, ends};

/// Prints the elements of a collection, or the entries of a map, in the order that Rust has them.
pub fn in_order(namespace: &Namespace<'_>, ty: &Type, value: &str) -> String {
    match ty {
        Type::Set(item) => {
            format!("{RULES}.Sorted({value}, {})", namespace.codec(item, Form::default()))
        }
        Type::Map(key, _) => {
            format!("{RULES}.Sorted({value}, {})", namespace.key_codec(key, Form::default()))
        }
        _ => value.into(),
    }
}

impl StepPrinter<'_> {
    /// `value` is a variable or a member.
    pub fn convert(&mut self, conversion: &Conversion<'_>, value: &str) -> String {
        let Conversion { old, new, effects, op } = conversion;
        let ty = self.new.ty(new);
        match op {
            Op::Keep => value.into(),
            Op::Widen => format!("(({ty}){value})"),
            Op::Narrow(range, steps) => {
                let bounds = match new {
                    Type::Int(int) => list(
                        <[_; 2]>::from(ends(*int, range.as_slice())).map(|end| format!("{end}m")),
                    ),
                    _ => self.new.float_form(new, range.as_slice(), *steps),
                };
                self.bind(&ty, &format!("({ty})context.Narrow({value}, {bounds})"))
            }
            Op::Carry(name) => {
                self.bind("var", &format!("{}({value}, context)", function_name(name)))
            }
            Op::Hook(hook) => self.bind("var", &self.call(*hook, &format!("{value}, "))),
            Op::Wrap(item) => {
                let result = self.bind(&ty, "null");
                self.optional(item, value, |this, new| this.line(format!("{result} = {new};")));
                result
            }
            Op::Option(item) => {
                let result = self.bind(&ty, "null");
                self.if_some(value, |this, some| {
                    this.optional(item, some, |this, new| this.line(format!("{result} = {new};")));
                });
                result
            }
            Op::Unwrap(item, default) => {
                self.or_else(new, value, *default, None, |this, some| this.convert(item, some))
            }
            Op::OrDefault(inner, default) => {
                let (noun, value) = (self.program.noun(inner), self.convert(inner, value));
                self.or_else(new, &value, *default, Some(noun), |_, some| some.into())
            }
            Op::Single(item) => {
                let result = self.bind("var", &self.new.value(new, None));
                self.optional(item, value, |this, new| this.line(format!("{result}.Add({new});")));
                result
            }
            Op::List(item) | Op::ToList(item) | Op::Set(item) | Op::ToSet(item) => {
                let result = self.bind("var", &self.new.value(new, None));
                let is_ordered = effects.is_hooked || matches!(op, Op::ToList(_));
                let items = if is_ordered { in_order(&self.old, old, value) } else { value.into() };
                self.each(&items, effects.is_hooked, |this, element, _| {
                    this.optional(item, element, |this, new| match op {
                        Op::ToSet(_) => {
                            this.line(format!("if (!{result}.Add({new})) context.Repeated();"))
                        }
                        _ => this.line(format!("{result}.Add({new});")),
                    });
                });
                result
            }
            Op::Array(item) | Op::Lengthen(item, _) => {
                let start = match op {
                    Op::Lengthen(_, default) => self.made(new, *default),
                    _ => format!("{RULES}.Blank<{}>({value}.Length)", self.new.ty(item.new)),
                };
                let result = self.bind("var", &start);
                self.each(value, effects.is_hooked, |this, element, index| {
                    let new = this.convert(item, element);
                    this.line(format!("{result}[{index}] = {new};"));
                });
                result
            }
            Op::Map(entry) => self.map(conversion, entry, value),
            Op::Tuple(parts) => {
                let parts = parts
                    .iter()
                    .zip(1..)
                    .map(|(part, at)| self.convert(part, &format!("{value}.Item{at}")));
                let parts = list(parts);
                self.bind(&ty, &format!("({parts})"))
            }
            Op::Ref(key) => self.wrapping(&ty, key, &format!("{value}.Key")),
            Op::Clamp(inner, clamp) => {
                let value = self.convert(inner, value);
                if !effects.may_vanish {
                    return self.clamped(clamp, &value);
                }
                let result = self.bind(&format!("{ty}?"), "null");
                self.if_some(&value, |this, some| {
                    let new = this.clamped(clamp, some);
                    this.line(format!("{result} = {new};"));
                });
                result
            }
            Op::Within(inner, name) => {
                self.within(Some(&literal::string(name)), |this| this.convert(inner, value))
            }
            Op::Uncovered => self.uncovered(&format!("the change from `{old}` to `{new}`")),
        }
    }

    /// Converts what a newtype or a ref wraps, and wraps it in `ty` unless it has vanished.
    pub fn wrapping(&mut self, ty: &str, inner: &Conversion<'_>, value: &str) -> String {
        let new = self.convert(inner, value);
        if !inner.effects.may_vanish {
            return format!("new {ty}({new})");
        }
        let some = self.fresh();
        self.bind("var", &format!("{new} is {{ }} {some} ? new {ty}({some}) : ({ty}?)null"))
    }

    /// Prints a default, and first counts its memory, since each of millions of values may get one.
    pub fn made(&mut self, ty: &Type, literal: Option<&Literal>) -> String {
        self.line(format!("context.Grow({});", self.new.weight(ty, literal)));
        self.new.value(ty, literal)
    }

    /// Converts a value for a place that can do without it, and hands it to `put` if it is left.
    fn optional(
        &mut self,
        conversion: &Conversion<'_>,
        value: &str,
        put: impl FnOnce(&mut Self, &str),
    ) {
        let new = self.convert(conversion, value);
        if !conversion.effects.may_vanish {
            return put(self, &new);
        }
        self.if_some(&new, put);
        self.line(format!("else context.Removed(\"{}\");", self.program.noun(conversion)));
    }

    /// Gives what `some` makes of a nullable value, or else the default. With a noun, that warns.
    fn or_else(
        &mut self,
        ty: &Type,
        value: &str,
        default: Option<&Literal>,
        noun: Option<&str>,
        some: impl FnOnce(&mut Self, &str) -> String,
    ) -> String {
        let result = self.bind(&self.new.ty(ty), "default");
        self.if_some(value, |this, content| {
            let new = some(this, content);
            this.line(format!("{result} = {new};"));
        });
        self.block("else", |this| {
            noun.inspect(|noun| this.line(format!("context.Defaulted(\"{noun}\");")));
            let new = this.made(ty, default);
            this.line(format!("{result} = {new};"));
        });
        result
    }

    /// Prints a loop, whose body gets each element and its index.
    pub fn each(
        &mut self,
        items: &str,
        is_on_path: bool,
        body: impl FnOnce(&mut Self, &str, &str),
    ) {
        let (index, element) = (self.bind("int", "0"), self.fresh());
        self.block(format!("foreach (var {element} in {items})"), |this| {
            this.within(is_on_path.then_some(&*index), |this| body(this, &element, &index));
            this.line(format!("{index}++;"));
        });
    }

    fn map(
        &mut self,
        whole: &Conversion<'_>,
        [key, item]: &[Conversion<'_>; 2],
        value: &str,
    ) -> String {
        let is_hooked = whole.effects.is_hooked;
        let (result, entry) = (self.bind("var", &self.new.value(whole.new, None)), self.fresh());
        let entries = if is_hooked { in_order(&self.old, whole.old, value) } else { value.into() };
        let old_key =
            format!("{entry}.Key{}", if has_boxed_key(whole.old) { ".Item1" } else { "" });
        let outline = |namespace: &Namespace<'_>, ty, key: &str| {
            format!("{}.Outline({key})", namespace.codec(ty, Form::default()))
        };
        let segment = is_hooked.then(|| outline(&self.old, key.old, &old_key));
        let put = |this: &mut Self, new_key: &str, new: &str| {
            let boxed = this.new.boxed_key(key.new, new_key);
            this.line(match is_hooked {
                true => format!(
                    "if (!{result}.TryAdd({boxed}, {new})) throw {RULES}.RepeatedKey({});",
                    outline(&this.new, key.new, new_key)
                ),
                false => format!("{result}[{boxed}] = {new};"),
            });
        };
        self.block(format!("foreach (var {entry} in {entries})"), |this| {
            this.within(segment.as_deref(), |this| {
                this.optional(key, &old_key, |this, new_key| {
                    this.optional(item, &format!("{entry}.Value"), |this, new| {
                        put(this, new_key, new)
                    });
                });
            });
        });
        result
    }
}
