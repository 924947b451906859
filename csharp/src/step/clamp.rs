//! Prints the code that forces a value into its `@range` and `@max_len`.

use savewright_model::program::Clamp;
use savewright_model::{Quantize, Range, Type};

use super::StepPrinter;
use super::conversion::in_order;
use crate::namespace::RULES;
use crate::parts::ends;

impl StepPrinter<'_> {
    pub fn clamped(&mut self, &Clamp { ty, range, max_len }: &Clamp<'_>, value: &str) -> String {
        let value =
            range.map_or(value.into(), |(range, steps)| self.range(ty, range, steps, value));
        max_len.map_or(value.clone(), |len| self.max_len(ty, len.min(i32::MAX as u64), &value))
    }

    fn range(&mut self, ty: &Type, range: Range, steps: Option<Quantize>, value: &str) -> String {
        let inner = |this: &mut Self, ty: &Type, value: &str| this.range(ty, range, steps, value);
        match ty {
            Type::Int(int) => {
                let [min, max] =
                    <[_; 2]>::from(ends(*int, &[range])).map(|end| self.new.integer(*int, end));
                format!("global::System.Math.Clamp({value}, {min}, {max})")
            }
            Type::F32 | Type::F64 => {
                let (own, form) = (self.new.ty(ty), self.new.float_form(ty, &[range], steps));
                format!("(({own}){RULES}.Clamp({value}, {form}, {}))", *ty == Type::F32)
            }
            Type::List(item) | Type::Set(item) | Type::Array(item, _) | Type::Map(_, item) => {
                let result = self.bind("var", &self.new.value(ty, None));
                self.each(value, false, |this, element, index| {
                    let member = if let Type::Map(..) = ty { ".Value" } else { "" };
                    let new = inner(this, item, &format!("{element}{member}"));
                    this.line(match ty {
                        Type::Array(..) => format!("{result}[{index}] = {new};"),
                        Type::Map(..) => format!("{result}[{element}.Key] = {new};"),
                        _ => format!("{result}.Add({new});"),
                    });
                });
                result
            }
            _ => self.inside(ty, value, inner),
        }
    }

    fn max_len(&mut self, ty: &Type, len: u64, value: &str) -> String {
        const LINQ: &str = "global::System.Linq.Enumerable";
        match ty {
            Type::String => format!("{RULES}.Cut({value}, {len})"),
            Type::Bytes => format!("{LINQ}.ToArray({LINQ}.Take({value}, {len}))"),
            Type::List(_) | Type::Set(_) | Type::Map(..) => {
                let (result, element) = (self.bind("var", &self.new.value(ty, None)), self.fresh());
                let parts = if let Type::Map(..) = ty {
                    format!("{element}.Key, {element}.Value")
                } else {
                    element.clone()
                };
                let items = in_order(&self.new, ty, value);
                self.line(format!(
                    "foreach (var {element} in {LINQ}.Take({items}, {len})) {result}.Add({parts});"
                ));
                result
            }
            _ => self.inside(ty, value, |this, ty, value| this.max_len(ty, len, value)),
        }
    }

    /// Goes into an option, a newtype or a ref.
    fn inside(
        &mut self,
        ty: &Type,
        value: &str,
        code: impl FnOnce(&mut Self, &Type, &str) -> String,
    ) -> String {
        let own = self.new.ty(ty);
        if let Type::Option(item) = ty {
            let result = self.bind(&own, "null");
            self.if_some(value, |this, some| {
                let new = code(this, item, some);
                this.line(format!("{result} = {new};"));
            });
            return result;
        }
        let Some((inner, _)) = self.new.types.wrapped(ty) else { return value.into() };
        let member = self.new.inner_member(ty);
        format!("new {own}({})", code(self, inner, &format!("{value}.{member}")))
    }
}
