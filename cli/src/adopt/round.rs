//! One pass over the types that a root reaches, which gives the next edits.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::PathBuf;

use quote::ToTokens;
use savewright_compiler::diagnostic::{Code, Diagnostic, Edit, Span};
use savewright_compiler::front::{Lookup, Meaning, Site};
use savewright_compiler::project::Project;
use syn::ext::IdentExt;
use syn::{Data, DeriveInput};

use super::attributes::{Arguments, has};
use super::dependencies::Dependencies;
use super::fields::{Needs, Obstacle, Scope, Wanted};
use super::macros::{self, Calls};
use super::twins::{self, Member, Twins};
use super::{Request, parameters};

/// The derive, by a path that needs no `use`.
pub const DERIVE: &str = "savewright::Save";

/// The sources of other crates, once a type has needed them.
pub type Found = Option<Result<Dependencies, String>>;

/// What a round gives.
#[derive(Default)]
pub struct Findings {
    pub edits: Vec<Edit>,
    /// One line for people about each type that the edits change.
    pub summary: Vec<String>,
    /// What only the user can decide.
    pub left: Vec<Diagnostic>,
    /// The packages with derived types, each with the runtime's features that it needs.
    pub features: BTreeMap<PathBuf, BTreeSet<&'static str>>,
}

pub struct Round<'a> {
    pub lookup: Lookup<'a>,
    pub calls: Calls,
    pub needs_form: bool,
    /// For each generic type, which of its parameters a save holds.
    pub held: BTreeMap<Span, Vec<bool>>,
    /// The game as it is on disk, which Cargo sees.
    original: &'a Project,
    pub project: &'a Project,
    request: &'a Request<'a>,
    found: &'a mut Found,
    /// The names that types have in the schema.
    pub names: BTreeSet<String>,
    waiting: VecDeque<Site>,
    wanted: BTreeMap<(String, String), Vec<Wanted>>,
    pub result: Findings,
}

impl<'a> Round<'a> {
    pub fn new(
        [original, project]: [&'a Project; 2],
        request: &'a Request<'a>,
        found: &'a mut Found,
    ) -> Self {
        let mut lookup = project.lookup();
        let calls = macros::expand_all(&mut lookup);
        let all = (0..lookup.module_count()).flat_map(|module| lookup.names(module));
        let names = all.filter_map(|(_, meaning, _)| match meaning {
            Meaning::Derived(site) => Some(schema_name(&lookup.parse_type(site).ok()?)),
            _ => None,
        });
        let (names, needs_form) = (names.collect(), request.is_json);
        let (held, waiting, wanted, result) = Default::default();
        Self {
            lookup,
            calls,
            needs_form,
            held,
            original,
            project,
            request,
            found,
            names,
            waiting,
            wanted,
            result,
        }
    }

    pub fn run(mut self, root: Site) -> Findings {
        let mut seen = BTreeSet::new();
        self.waiting.push_back(root);
        while let Some(site) = self.waiting.pop_front() {
            if seen.insert(site.span) {
                self.visit(site, site.span == root.span);
            }
        }
        // Until then, one of serde's `remote` definitions may yet become the mirror.
        if self.result.edits.is_empty() {
            std::mem::take(&mut self.wanted).into_values().for_each(|uses| self.add_wanted(&uses));
        }
        self.result
    }

    pub fn dependencies(&mut self) -> Result<&mut Dependencies, Obstacle> {
        let found = self.found.get_or_insert_with(|| Dependencies::find(self.original));
        found.as_mut().map_err(|why| Obstacle::Unstorable(why.clone()))
    }

    fn visit(&mut self, site: Site, is_root: bool) {
        let input = match self.lookup.parse_type(site) {
            Ok(input) => input,
            Err(why) => return self.leave(site, site.span, format!("cannot read this: {why}"), []),
        };
        let [save, derives] = ["save", "derive"].map(|name| Arguments::of(&input.attrs, name));
        let is_derived = derives.has("Save") || !save.is_empty();
        let derive = derives.find(&["Save"]).or(twins::serde_derive(&derives));
        let condition = derive.and_then(|own| own.condition.as_deref());
        let mut twins = Twins::of(&input, &mut |expr| self.lookup.number(site, expr));
        let mut features = vec!["derive"];
        features.extend(save.has("serde").then_some("serde"));
        features.extend(twins::is_bitflags(&input).then_some("bitflags"));
        if !is_derived && !self.can_derive(site, &input, &twins, is_root) {
            return;
        }
        if save.has("serde") {
            twins.members.clear();
        }

        let (own, mut all, mut is_whole) = (parameters(&input.generics), Needs::default(), true);
        let scope = Scope { item: site, parameters: &own, depth: 0 };
        for member in twins.members.iter_mut().filter(|each| each.is_stored) {
            let written = Arguments::of(member.attributes, "save");
            let is_unnamed = member.field.is_some_and(|field| field.ident.is_none());
            let is_decided = written.find(&["id", "serde", "other"]).is_some()
                || is_derived
                    && (is_unnamed || save.has("transparent") || member.arguments.is_empty());
            if let Some(fault) = self.visit_member(member, scope, &mut all).filter(|_| !is_decided)
            {
                let (message, mut helps) = fault;
                // Nobody reads a `#[save]` in a type that a macro makes.
                if self.calls.expanded.contains_key(&site.span.file) {
                    helps = vec![by_serde(&input)];
                }
                self.leave(site, span_of(site, &member.tokens), message, helps);
                member.arguments.clear();
                is_whole = false;
            } else if is_derived && is_decided {
                member.arguments.retain(|own| own == "serde");
            }
        }
        self.waiting.extend(all.types);
        for wanted in all.mirrors {
            let wanted = Wanted { condition: condition.map(Into::into), ..wanted };
            self.wanted.entry(wanted.key.clone()).or_default().push(wanted);
        }
        // A type that is half done gets no derive, so that nothing builds with a guessed form.
        if !is_derived && !is_whole {
            return;
        }
        let package = self.lookup.package(site.module).to_owned();
        self.result
            .features
            .entry(package)
            .or_default()
            .extend(features.iter().chain(&all.features));

        let mut unheld =
            Vec::from_iter(input.generics.type_params().map(|own| own.ident.to_string()));
        unheld.retain(|name| all.passed_on.contains(name) && !all.held.contains(name));
        if is_derived {
            // Whoever derived it has chosen its kind.
            twins.arguments.retain(|own| own == "wire = int");
        }
        twins
            .arguments
            .extend((!unheld.is_empty()).then(|| format!("skip({})", unheld.join(", "))));
        twins.arguments.extend((is_root && !save.has("root")).then(|| "root, version = 1".into()));
        match self.calls.expanded.get(&site.span.file).copied() {
            Some(_) if is_derived => {}
            Some(call) => self.mirror_made_type(call, &input, &twins, condition),
            None if is_derived && self.request.is_released(&schema_name(&input)) => {}
            None => self.edit(site, &input, twins, is_derived, condition),
        }
    }

    /// Says whether a type may get the derive, and leaves it to the user if not.
    fn can_derive(
        &mut self,
        site: Site,
        input: &DeriveInput,
        own: &Twins<'_>,
        is_root: bool,
    ) -> bool {
        let is_made = self.calls.expanded.contains_key(&site.span.file);
        let (why, may_derive) = if let Some(why) = self.refusal_of_derive(site, input) {
            (why.into(), false)
        } else if let Some(why) = self.refusal_of_form(site, input, own) {
            (why, !is_made)
        } else if is_made && own.has_default {
            ("a mirror has no `default` of serde's".into(), false)
        } else {
            return true;
        };
        let ours = format!(
            "to store its members in another form than serde's, write `#[derive({DERIVE})]` on it; \
             old JSON must then be read with serde"
        );
        let helps = [(!is_root).then(|| by_serde(input)), may_derive.then_some(ours)];
        let (name, at) = (&input.ident, span_of(site, &input.ident));
        self.leave(
            site,
            at,
            format!("`{name}` is not adopted: {why}"),
            helps.into_iter().flatten(),
        );
        false
    }

    /// Says why the derive would not compile on a type.
    fn refusal_of_derive(&mut self, site: Site, input: &DeriveInput) -> Option<&'static str> {
        let package = self.lookup.package(site.module).to_owned();
        let is_old = |all: &mut Dependencies| {
            all.version(&package, "bitflags").is_some_and(|own| own.starts_with(['0', '1']))
        };
        match &input.data {
            Data::Union(_) => Some("it is a union"),
            Data::Enum(own) if own.variants.is_empty() => Some("it has no variant"),
            _ if Arguments::of(&input.attrs, "repr").has("packed") => Some("it is packed"),
            _ if twins::is_bitflags(input) && self.dependencies().is_ok_and(is_old) => {
                Some("it cannot derive `Save` before bitflags 2")
            }
            _ => None,
        }
    }

    /// Says why a derived type would not take all that serde wrote.
    fn refusal_of_form(
        &mut self,
        site: Site,
        input: &DeriveInput,
        own: &Twins<'_>,
    ) -> Option<String> {
        if twins::is_bitflags(input)
            && let Some(name) = self.lookup.combined_flag(site, &input.ident)
        {
            return Some(format!("serde may write `{name}`, which is not one bit, and so no flag"));
        }
        let derives = Arguments::of(&input.attrs, "derive");
        let renamed = twins::serde_derive(&derives).and_then(|derive| {
            match &self.resolve(site, &derive.path)[..] {
                [Meaning::Foreign(name, _)] if *name != derive.key => {
                    Some(format!("its `{}` is another name for `{name}`", derive.key))
                }
                _ => None,
            }
        });
        own.refusal.clone().or(renamed).filter(|_| self.needs_form)
    }

    /// Adds what a member needs to `all`. Returns why it is left, with the ways out.
    fn visit_member(
        &mut self,
        member: &mut Member<'_>,
        scope: Scope<'_>,
        all: &mut Needs,
    ) -> Option<(String, Vec<String>)> {
        let [serde, save] = ["serde", "save"].map(|name| Arguments::of(member.attributes, name));
        let (mut needs, mut followed) = (Needs::default(), Ok(()));
        if serde.text("with").is_some_and(|path| self.is_own_module(scope.item, path)) {
            member
                .refusal
                .get_or_insert_with(|| "serde's `with` has no equivalent in `#[save]`".into());
        }
        let definition = serde.text("with").and_then(|path| self.definition(scope.item, path));
        match (member.field.map(|field| &field.ty), definition) {
            _ if save.has("serde") => needs.features.push("serde"),
            (Some(syn::Type::Path(ty)), Some(definition)) if !self.is_known(&ty.path, scope) => {
                member.refusal.take_if(|why| why.contains("`with`"));
                followed = self.follow_declared(definition, &ty.path, scope, &mut needs);
            }
            (Some(ty), _) if !save.has("as") => followed = self.follow(ty, scope, &mut needs),
            _ => {}
        }
        let mut line = member.arguments.clone();
        line.extend(line.is_empty().then(|| format!("id = {}", member.id)));
        if matches!(followed, Err(Obstacle::NeedsSerde)) {
            member.arguments.push("serde".into());
            needs = Needs { features: vec!["serde"], ..Needs::default() };
        }
        let line = line.join(", ");
        let fault = match (
            member.refusal.as_ref().filter(|_| self.needs_form || member.is_in_doubt),
            followed,
        ) {
            _ if has(member.attributes, "cfg") => {
                Some(("it is under `cfg`".into(), vec!["keep it in every build".to_owned()]))
            }
            (Some(why), _) => {
                let ours = format!(
                    "to store it in its type's own form, write `#[save({line})]`; where that \
                     differs, old JSON must be read with serde"
                );
                Some((why.clone(), vec![ours]))
            }
            (None, Err(Obstacle::Unstorable(why))) => {
                needs = Needs::default();
                let by_serde = format!("to store it through serde, write `#[save({line}, serde)]`");
                Some((why, vec![by_serde, "or give the type a mirror".into()]))
            }
            (None, _) => None,
        };
        // What lies behind a member that is left may never be stored.
        if fault.is_none() || save.has("id") {
            all.types.append(&mut needs.types);
            all.mirrors.append(&mut needs.mirrors);
            all.features.append(&mut needs.features);
            all.held.append(&mut needs.held);
            all.passed_on.append(&mut needs.passed_on);
        }
        let (why, mut helps) = fault?;
        helps.extend(member.field.map(|_| "to leave it out, write `#[save(skip)]`".into()));
        let noun = if member.field.is_some() { "field" } else { "variant" };
        Some((format!("this {noun} is not adopted: {why}"), helps))
    }

    fn is_own_module(&mut self, at: Site, path: &str) -> bool {
        matches!(self.resolve(at, path)[..], [Meaning::Module(_), ..])
    }

    fn resolve(&mut self, at: Site, path: &str) -> Vec<Meaning> {
        self.lookup.resolve(at.module, &Vec::from_iter(path.split("::").map(String::from)))
    }

    /// Finds the `remote` definition that a `with` names.
    fn definition(&mut self, at: Site, path: &str) -> Option<Site> {
        match self.lookup.types(at, &syn::parse_str(path).ok()?)[..] {
            [Meaning::Plain(site) | Meaning::Derived(site)] => {
                self.serde_remote(site).map(|_| site)
            }
            _ => None,
        }
    }

    /// Leaves something in an item to the user.
    pub fn leave(
        &mut self,
        item: Site,
        at: Span,
        message: String,
        helps: impl IntoIterator<Item = String>,
    ) {
        let call = self.calls.expanded.get(&item.span.file);
        let made = call.and_then(|_| self.lookup.parse_type(item).ok());
        let fault =
            Diagnostic::error(Code::InvalidType, call.map_or(at, |call| call.span), message);
        let fault = match made {
            Some(made) => fault.label(format!("in `{}`, which this macro declares", made.ident)),
            None => fault,
        };
        self.result.left.push(fault.helps(helps));
    }
}

/// Words the way out that suits every type.
fn by_serde(DeriveInput { ident, generics, .. }: &DeriveInput) -> String {
    if !generics.params.is_empty() {
        return "to keep serde's form, write `#[save(serde)]` on each field that holds it".into();
    }
    format!(
        "to keep serde's form, which the history cannot check, write \
         `#[derive({DERIVE})] #[save(remote = {ident}, serde)] struct {ident}Mirror;`"
    )
}

/// Returns the name that a type has, or would like, in the schema.
pub fn schema_name(input: &DeriveInput) -> String {
    let save = Arguments::of(&input.attrs, "save");
    save.text("name").map_or_else(|| input.ident.unraw().to_string(), Into::into)
}

/// Places tokens of the item at `site`.
pub fn span_of(site: Site, tokens: impl ToTokens) -> Span {
    let mut ranges = tokens.into_token_stream().into_iter().map(|own| own.span().byte_range());
    let first = ranges.next().unwrap_or_default();
    let end = ranges.last().map_or(first.end, |last| last.end);
    Span::new(site.span.file, site.span.start + first.start..site.span.start + end)
}
