//! What the runtime must know of a step, whose code it can only call.

use crate::descriptor::{Input, Output};
use crate::{DescriptorError, Literal};

/// The step that leads to a version, in brief. Names and IDs are that version's.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outline {
    /// Its rules, as the fingerprint covers them.
    pub rules: Vec<String>,
    /// What its `fill` rules do.
    pub fills: Vec<Fill>,
    /// The types whose values a hook makes or adjusts, with all that they hold.
    pub hooked: Vec<String>,
    /// The sections that come out right only if the step gets the whole save.
    pub entangled: Vec<u32>,
}

/// A `fill` rule.
#[derive(Clone, Debug, PartialEq)]
pub struct Fill {
    /// Its position among [`Outline::rules`].
    pub rule: usize,
    /// The struct or enum that gains the field.
    pub type_name: String,
    /// For an enum, the variant's ID.
    pub variant: Option<i32>,
    /// The field's ID.
    pub field: u32,
    /// For a field `T?`, a literal of `T`.
    pub value: Literal,
}

impl Outline {
    pub(crate) fn write(&self, out: &mut Output) {
        out.list(self.rules.iter(), |out, rule| out.text(rule));
        out.list(self.fills.iter(), |out, fill| {
            out.number(fill.rule as u64);
            out.text(&fill.type_name);
            out.list(fill.variant.into_iter(), Output::signed);
            out.number(fill.field);
            out.literal(&fill.value);
        });
        out.list(self.hooked.iter(), |out, name| out.text(name));
        out.list(self.entangled.iter().copied(), Output::number);
    }

    pub(crate) fn read(input: &mut Input<'_>) -> Result<Self, DescriptorError> {
        let fill = |input: &mut Input<'_>| {
            Ok(Fill {
                rule: input.number()?,
                type_name: input.text()?,
                variant: input.list(Input::signed)?.pop(),
                field: input.number()?,
                value: input.literal(0)?,
            })
        };
        Ok(Self {
            rules: input.list(Input::text)?,
            fills: input.list(fill)?,
            hooked: input.list(Input::text)?,
            entangled: input.list(Input::number)?,
        })
    }
}
