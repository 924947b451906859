//! Lets the types of schema files be fields of derived types.

use quote::quote;
use savewright_model::{TypeDef, shape_digest};

use super::stored::{self, Stored};
use super::target::Target;
use crate::checked::Checked;
use crate::emit::constant::number;
use crate::emit::namespace::Namespace;
use crate::emit::{allow_lints, codec, impls, names, pretty};
use crate::front::rust::digest;

/// Prints the `Stored` impls, for the file that `include_schema!()` includes.
pub(crate) fn stored_impls(checked: &Checked) -> String {
    let namespace = Namespace::today(checked).at(quote!(super::__types));
    let impls = checked.types.iter().map(|(name, def)| {
        let fault = format!(
            "the `{name}` that the root holds is not the one of this package's schema files"
        );
        let (ty, shape) = (namespace.named(name), digest::generated(name, def));
        let fields = Vec::from_iter(def.held_types().map(|ty| namespace.ty(ty)));
        let (target, digest) = (Target::plain(ty), shape_digest(name, &[]));
        let check = stored::check(&target, &fields, &quote!(#shape), &quote!(#fault));
        let stored = stored(&namespace, name).impl_for(&target, &target, &quote!(#digest));
        quote!(const _: () = { #check #stored };)
    });
    let (allow, imports) = (allow_lints(), codec::imports());
    pretty(quote!(#allow mod __stored { #imports #(#impls)* }))
}

fn stored(namespace: &Namespace<'_>, name: &str) -> Stored {
    match namespace.def(name) {
        TypeDef::Struct(fields) => {
            Stored::structure(&impls::codec_fields(namespace, name, None, fields), &quote!())
        }
        TypeDef::Newtype(own) => {
            let field = impls::newtype_field(namespace, name, own);
            Stored::newtype(&field, &namespace.ty(&own.ty), &quote!())
        }
        TypeDef::Flags(flags) => {
            let (names, ids) =
                (flags.iter().map(|flag| &flag.name), flags.iter().map(|flag| number(flag.id)));
            Stored::flags(&quote!(&[#((#names, #ids)),*]))
        }
        TypeDef::Enum(def) => {
            let other = def.other.as_deref().map(names::ident);
            Stored::enumeration(&impls::cases(namespace, name, def), other.as_ref())
        }
    }
}
