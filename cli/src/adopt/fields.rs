//! Follows the type of one field to the declarations that a save of it would hold.

use std::collections::BTreeSet;

use savewright_compiler::front::{Meaning, Origin, Site};
use syn::{GenericArgument, Type};

use super::attributes::{Arguments, print};
use super::dependencies::Foreign;
use super::mirror::Mirror;
use super::round::Round;
use super::twins::Twins;
use super::{MAX_DEPTH, arguments, known, parameters};

/// What a field needs.
#[derive(Default)]
pub struct Needs {
    /// The game's types and mirrors in it.
    pub types: Vec<Site>,
    pub mirrors: Vec<Wanted>,
    pub features: Vec<&'static str>,
    /// The parameters of its owner that it holds, and those that it only passes on.
    pub held: BTreeSet<String>,
    pub passed_on: BTreeSet<String>,
}

/// A mirror that is missing.
pub struct Wanted {
    /// The item that names the type.
    pub user: Site,
    /// The type's path there, without arguments.
    pub path: String,
    /// Its library and its name, which is all that the scan knows of it.
    pub key: (String, String),
    pub mirror: Mirror,
    /// The condition of the derive on the type that holds it.
    pub condition: Option<String>,
}

/// Why a field cannot be stored as it is.
pub enum Obstacle {
    /// It holds another crate's generic type that only serde can see into.
    NeedsSerde,
    Unstorable(String),
}

/// Where a type is written.
#[derive(Clone, Copy)]
pub struct Scope<'s> {
    pub item: Site,
    pub parameters: &'s [String],
    pub depth: usize,
}

type Followed = Result<(), Obstacle>;

fn refuse(why: impl Into<String>) -> Followed {
    Err(Obstacle::Unstorable(why.into()))
}

fn without_arguments(path: &syn::Path) -> syn::Path {
    let mut bare = path.clone();
    bare.segments.iter_mut().for_each(|own| own.arguments = syn::PathArguments::None);
    bare
}

impl Round<'_> {
    pub fn follow(&mut self, ty: &Type, scope: Scope<'_>, needs: &mut Needs) -> Followed {
        let scope = Scope { depth: scope.depth + 1, ..scope };
        match ty {
            _ if scope.depth > MAX_DEPTH => refuse("its type nests too deeply"),
            Type::Path(ty) if ty.qself.is_none() => self.follow_path(&ty.path, scope, needs),
            Type::Array(own) if self.lookup.number(scope.item, &own.len) == Some(0) => {
                refuse("a save cannot hold an empty array")
            }
            Type::Array(syn::TypeArray { elem, .. })
            | Type::Slice(syn::TypeSlice { elem, .. })
            | Type::Paren(syn::TypeParen { elem, .. }) => self.follow(elem, scope, needs),
            Type::Tuple(own) if matches!(own.elems.len(), 0 | 2..=12) => {
                own.elems.iter().try_for_each(|each| self.follow(each, scope, needs))
            }
            _ => refuse(format!("a save cannot hold `{}`", print(ty))),
        }
    }

    fn follow_path(&mut self, path: &syn::Path, scope: Scope<'_>, needs: &mut Needs) -> Followed {
        let written = print(path);
        if written == "Self" || scope.parameters.contains(&written) {
            needs.held.insert(written);
            return Ok(());
        }
        let meanings = self.lookup.types(scope.item, path);
        let [meaning] = &meanings[..] else {
            return refuse(format!("`{written}` has more than one declaration"));
        };
        let site = match (self.lookup.mirror(scope.item, meaning, path), meaning) {
            (_, Meaning::Alias(site)) => return self.follow_alias(*site, path, scope, needs),
            (Some(mirror), _) if self.needs_form && self.serde_remote(mirror).is_some() => {
                return refuse(format!("the mirror of `{written}` has the form of a `with`"));
            }
            (Some(mirror), _) => mirror,
            (_, Meaning::Plain(site) | Meaning::Derived(site)) => *site,
            (_, Meaning::Foreign(name, origin)) => {
                return self.follow_foreign(name, origin.as_ref(), path, scope, needs);
            }
            _ => return refuse(format!("`{written}` is not a type")),
        };
        self.follow_declared(site, path, scope, needs)
    }

    /// Follows a use of the game's type or mirror at `site`.
    pub fn follow_declared(
        &mut self,
        site: Site,
        path: &syn::Path,
        scope: Scope<'_>,
        needs: &mut Needs,
    ) -> Followed {
        needs.types.push(site);
        let held = if arguments(path).is_empty() { Vec::new() } else { self.held_parameters(site) };
        self.follow_arguments(path, &held, scope, needs)
    }

    fn follow_alias(
        &mut self,
        site: Site,
        path: &syn::Path,
        scope: Scope<'_>,
        needs: &mut Needs,
    ) -> Followed {
        let alias = self.lookup.parse::<syn::ItemType>(site).ok();
        let Some(alias) = alias.filter(|_| !self.calls.expanded.contains_key(&site.span.file))
        else {
            return refuse(format!("Savewright cannot read the alias `{}`", print(path)));
        };
        let (own, mut inner) = (parameters(&alias.generics), Needs::default());
        self.follow(&alias.ty, Scope { item: site, parameters: &own, ..scope }, &mut inner)?;
        needs.types.append(&mut inner.types);
        needs.mirrors.append(&mut inner.mirrors);
        needs.features.append(&mut inner.features);
        let held = Vec::from_iter(own.iter().map(|name| inner.held.contains(name)));
        self.follow_arguments(path, &held, scope, needs)
    }

    fn follow_arguments(
        &mut self,
        path: &syn::Path,
        held: &[bool],
        scope: Scope<'_>,
        needs: &mut Needs,
    ) -> Followed {
        for (index, argument) in arguments(path).into_iter().enumerate() {
            match argument {
                GenericArgument::Type(ty) if held.get(index) == Some(&true) => {
                    self.follow(ty, scope, needs)?;
                }
                _ => {
                    let text = print(argument);
                    let words = text.split(|own: char| !own.is_alphanumeric() && own != '_');
                    needs.passed_on.extend(words.map(Into::into));
                }
            }
        }
        Ok(())
    }

    /// Says for each parameter of a type whether a save holds a value of it.
    fn held_parameters(&mut self, site: Site) -> Vec<bool> {
        let Ok(input) = self.lookup.parse_type(site) else { return Vec::new() };
        if let Some(known) = self.held.get(&site.span) {
            return known.clone();
        }
        // A type that holds itself gets no new parameter from that.
        self.held.insert(site.span, Vec::new());
        let (own, mut held) = (parameters(&input.generics), BTreeSet::new());
        for member in Twins::of(&input, &mut |_| None).members {
            let is_seen = Arguments::of(member.attributes, "save").find(&["serde", "as"]).is_none();
            let Some(field) = member.field.filter(|_| member.is_stored && is_seen) else {
                continue;
            };
            let (scope, mut needs) =
                (Scope { item: site, parameters: &own, depth: 0 }, Needs::default());
            if self.follow(&field.ty, scope, &mut needs).is_ok() {
                held.append(&mut needs.held);
            }
        }
        let is_type = |name: &String| input.generics.type_params().any(|own| own.ident == name);
        let held = Vec::from_iter(own.iter().map(|name| held.contains(name) && is_type(name)));
        self.held.insert(site.span, held.clone());
        held
    }

    fn follow_foreign(
        &mut self,
        name: &str,
        origin: Option<&Origin>,
        path: &syn::Path,
        scope: Scope<'_>,
        needs: &mut Needs,
    ) -> Followed {
        let all = arguments(path);
        let first = all.first().map(print).unwrap_or_default();
        let library = if let Some(Origin::Crate(library)) = origin { library } else { "std" };
        let found = match known::features(library, name) {
            _ if name == "Option" && first.starts_with("Option<") => {
                return refuse("a save cannot hold an option of an option");
            }
            _ if name == "PhantomData" || matches!(name, "Rc" | "Arc") && first == "str" => {
                return Ok(());
            }
            Some(features) => Foreign::Known(features),
            None if matches!(origin, Some(Origin::Crate(own)) if known::is_std(own)) => {
                Foreign::Declared(None, library.into())
            }
            None if self.is_slot_key(name) => Foreign::Declared(None, "slotmap".into()),
            None => self.dependencies()?.find_type(scope.item, path, name),
        };
        let (held, library, mirror) = match found {
            Foreign::Known(features) => {
                needs.features.extend(features);
                let held = vec![true; known::held_arguments(name)];
                return self.follow_arguments(path, &held, scope, needs);
            }
            Foreign::Declared(_, library) if known::is_std(&library) => {
                return refuse(format!("a save cannot hold `{name}` as it is"));
            }
            Foreign::Declared(Some(site), library) => {
                let needs_form = self.needs_form;
                let mirror =
                    self.dependencies()?.mirror((site, all.len()), scope.item.module, needs_form);
                (mirror.is_some(), library, mirror)
            }
            Foreign::Declared(None, library) if !self.may_be_own(origin, &library)? => {
                (false, library, None)
            }
            _ => return refuse(format!("Savewright finds no declaration of `{name}`")),
        };
        if !held && !all.is_empty() {
            return Err(Obstacle::NeedsSerde);
        }
        needs.mirrors.push(Wanted {
            user: scope.item,
            path: print(without_arguments(path)),
            key: (library, name.into()),
            mirror: mirror.unwrap_or_else(Mirror::through_serde),
            condition: None,
        });
        // Which arguments the mirror holds shows once it is written.
        self.follow_arguments(path, &[], scope, needs)
    }

    /// Says whether the runtime stores the type as it is, so that it can have no mirror.
    pub fn is_known(&mut self, path: &syn::Path, scope: Scope<'_>) -> bool {
        let mut needs = Needs::default();
        let followed = self.follow_path(&without_arguments(path), scope, &mut needs);
        followed.is_ok() && needs.types.is_empty() && needs.mirrors.is_empty()
    }

    /// Says whether slotmap's macro makes the type, whose one field has private fields.
    fn is_slot_key(&self, name: &str) -> bool {
        self.calls.others.iter().filter(|(own, _)| own == "new_key_type").any(|(_, call)| {
            let text = self.lookup.text(*call);
            text.split(|own: char| own.is_whitespace() || own == ';').any(|word| word == name)
        })
    }

    /// Says whether a name that leads to no declaration leads into the game's own crates.
    fn may_be_own(&mut self, origin: Option<&Origin>, library: &str) -> Result<bool, Obstacle> {
        let Some(Origin::Module(module)) = origin.filter(|_| library != "slotmap") else {
            return Ok(false);
        };
        let package = self.lookup.package(*module).to_owned();
        Ok(self.dependencies()?.is_library_of(&package, library))
    }

    /// Returns the type that a declaration is serde's `remote` definition of.
    pub fn serde_remote(&self, site: Site) -> Option<String> {
        let input = self.lookup.parse_type(site).ok()?;
        let serde = Arguments::of(&input.attrs, "serde");
        serde.text("remote").filter(|own| *own != "Self").map(Into::into)
    }
}
