//! Prints the fields of a struct or of a variant: kept, moved, filled or handed to a hook.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};
use savewright_model::program::{FieldSource, HookSignature, MoveOp, RecordOps};
use savewright_model::{Field, Member, Place, Type};

use super::StepPrinter;
use crate::emit::names;

/// The struct or the variant that has the fields, with its type's name in each version.
#[derive(Clone, Copy)]
pub struct Owner<'a> {
    pub old: &'a str,
    pub new: &'a str,
    pub variant: Option<i32>,
}

impl Owner<'_> {
    pub fn member(self, field: &Field) -> Member {
        Member::field(self.variant, field.id)
    }
}

pub fn old_variable(field: &Field) -> Ident {
    format_ident!("old_{}", field.id)
}

fn new_variable(field: &Field) -> Ident {
    format_ident!("new_{}", field.id)
}

/// Prints the pattern that binds each old field to a variable.
pub fn pattern(fields: &[Field]) -> TokenStream {
    let (members, variables) = (fields.iter().map(names::member), fields.iter().map(old_variable));
    quote!({ #(#members: #variables),* })
}

impl StepPrinter<'_> {
    /// Prints these old fields as a hook's arguments, each with its comma.
    pub fn arguments<'f>(
        &self,
        owner: Owner<'_>,
        fields: impl IntoIterator<Item = &'f Field>,
    ) -> TokenStream {
        let each = fields.into_iter().map(|field| self.unboxed(owner, field));
        quote!(#(#each,)*)
    }

    fn unboxed(&self, owner: Owner<'_>, field: &Field) -> TokenStream {
        self.old.unboxed(
            owner.old,
            owner.member(field),
            &field.ty,
            old_variable(field).into_token_stream(),
        )
    }

    /// Prints the new value, which `constructor` makes from the variables of [`pattern`].
    pub fn record(
        &self,
        owner: Owner<'_>,
        record: &RecordOps<'_>,
        constructor: TokenStream,
    ) -> TokenStream {
        let fields = || record.fields.iter().map(|(field, _)| *field);
        let members = fields().map(names::member);
        let values = record.fields.iter().map(|(field, source)| self.field(owner, field, source));
        let new = if record.moves.is_empty() {
            quote!(#constructor { #(#members: #values),* })
        } else {
            let moves = record.moves.iter().enumerate().map(|(index, own)| self.moved(index, own));
            let (takes, puts): (TokenStream, TokenStream) = moves.unzip();
            let variables: Vec<_> = fields().map(new_variable).collect();
            let types = fields()
                .map(|field| self.new.field_type(owner.new, owner.member(field), &field.ty));
            quote!({
                #takes
                #(let mut #variables: #types = #values;)*
                #puts
                #constructor { #(#members: #variables),* }
            })
        };
        let hook = record.adjust.map(|hook| (hook, &self.program.hooks[hook].signature));
        let Some((hook, HookSignature::Adjust(removed))) = hook else { return new };
        let removed = self.arguments(owner, removed.iter().copied());
        let call = self.call(hook, quote!(#removed &mut new,));
        quote!({ let mut new = #new; #call; new })
    }

    fn field(&self, owner: Owner<'_>, new: &Field, source: &FieldSource<'_>) -> TokenStream {
        let member = owner.member(new);
        let value = match source {
            FieldSource::Default => return self.new.field_default(owner.new, owner.variant, new),
            FieldSource::Fill(literal) => self.new.literal(&new.ty, literal),
            FieldSource::Old(old, conversion) => {
                let was_boxed = || self.old.is_boxed(owner.old, member, &old.ty);
                if conversion.keeps()
                    && was_boxed() == self.new.is_boxed(owner.new, member, &new.ty)
                {
                    return old_variable(old).into_token_stream();
                }
                self.convert(conversion, self.unboxed(owner, old))
            }
        };
        self.new.boxed(owner.new, member, &new.ty, value)
    }

    /// Prints the statement that takes a moved value before the fields are carried, and the one that
    /// puts it in its place afterwards.
    fn moved(
        &self,
        index: usize,
        MoveOp { from, to, conversion }: &MoveOp<'_>,
    ) -> (TokenStream, TokenStream) {
        let ((source, old), (target, new)) = (reach(from, old_variable), reach(to, new_variable));
        // The struct around it may yet be carried as a whole.
        let clone = (from.len() > 1).then(|| quote!(.clone()));
        let source =
            self.old.unboxed(&old.type_name, old.member, conversion.old, quote!(#source #clone));
        let moved = format_ident!("moved_{index}");
        let value = self.convert(conversion, quote!(#moved));
        let value = self.new.boxed(&new.type_name, new.member, conversion.new, value);
        (quote!(let #moved = #source;), quote!(#target = #value;))
    }
}

/// Prints the end of a chain of fields, and gives its place. Optional structs on the way are made.
pub fn reach<'a>(
    chain: &[(&'a Place, &Field)],
    variable: fn(&Field) -> Ident,
) -> (TokenStream, &'a Place) {
    let mut code = variable(chain[0].1).into_token_stream();
    for ((_, holder), (_, inner)) in chain.iter().zip(&chain[1..]) {
        let made = matches!(holder.ty, Type::Option(_)).then(|| quote!(.get_or_insert_default()));
        let member = names::member(inner);
        code.extend(quote!(#made.#member));
    }
    (code, chain[chain.len() - 1].0)
}
