//! Reads the value that a `Default` impl, or a serde default, gives.
//!
//! It follows constants and calls with no arguments. All else is [`InitialKind::Code`], about which
//! the checks assume nothing.

use std::collections::BTreeMap;

use quote::ToTokens;
use syn::punctuated::Iter;
use syn::{Expr, Stmt};

use super::modules::{Impl, Meaning, Modules, Site};
use super::names::segments;
use super::{locator, tokens};
use crate::ast::{Spanned, ValueKind};
use crate::diagnostic::Span;
use crate::front::rust::{arguments, span_of};
use crate::front::scanned::initial::{Initial, InitialKind, Record};

/// How many constants and calls one value may lead through.
const MAX_HOPS: usize = 512;
/// How many of them may lie inside each other. Each takes much of the scan's stack.
const MAX_LEVELS: usize = 6;

/// Recognises the names of the collections that a save can hold.
pub(super) fn is_collection(name: &str) -> bool {
    matches!(name, "String" | "Vec" | "VecDeque" | "BTreeMap" | "BTreeSet" | "HashMap" | "HashSet")
        || matches!(name, "FxHashMap" | "FxHashSet" | "FnvHashMap" | "FnvHashSet")
        || matches!(name, "BinaryHeap" | "LinkedList" | "IndexMap" | "IndexSet" | "PathBuf")
        || matches!(name, "SmallVec" | "ArrayVec" | "ArrayString")
}

/// Evaluates code for one derived type.
pub(super) struct Evaluator<'e, 'a> {
    modules: &'e mut Modules<'a>,
    /// What `Self` stands for.
    owner: Site,
    hops: usize,
    level: usize,
}

/// Lists the bodies of the `Default` impls of each derived type, by the type's place.
pub(super) fn default_impls(modules: &mut Modules<'_>) -> BTreeMap<Span, Vec<Site>> {
    let impls: Vec<_> = modules.impls.iter().filter(|each| each.is_default).cloned().collect();
    let mut by_type: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for Impl { body, path, .. } in impls {
        for meaning in modules.resolve_type(body.module, &path) {
            if let Meaning::Derived(site) = meaning {
                by_type.entry(site.span).or_default().push(body);
            }
        }
    }
    by_type
}

impl<'e, 'a> Evaluator<'e, 'a> {
    pub fn new(modules: &'e mut Modules<'a>, owner: Site) -> Self {
        Self { modules, owner, hops: 0, level: 0 }
    }

    /// Evaluates the type's `Default`. With one impl for each `cfg`, the value is not known.
    pub fn default(&mut self, impls: &[Site]) -> Option<Initial> {
        let functions: Vec<_> =
            impls.iter().flat_map(|body| self.modules.members(*body, "default")).collect();
        let span = functions.first().or(impls.first())?.span;
        Some(self.result(&functions).unwrap_or(Initial { value: InitialKind::Code, span }))
    }

    /// Evaluates a call of the function that an attribute of the type names.
    pub fn call(&mut self, function: &syn::Path, span: Span) -> Initial {
        Initial { value: self.called(self.owner.module, function), span }
    }

    fn expression(&mut self, site: Site, expr: &Expr) -> Initial {
        let locate = &locator(site.span);
        let literal =
            || arguments::value(expr, locate).map_or(InitialKind::Code, InitialKind::Literal);
        let value = match expr {
            Expr::Paren(inner) => return self.expression(site, &inner.expr),
            Expr::Struct(written) => {
                let rest = written.rest.as_ref().map(|rest| self.expression(site, rest).value);
                let has_default_rest = matches!(rest, Some(InitialKind::OfType));
                let mut record = match rest {
                    Some(InitialKind::Record(rest)) => rest,
                    _ => Record { has_default_rest, ..Record::default() },
                };
                record.name = segments(&written.path).pop();
                for field in &written.fields {
                    let name = field.member.to_token_stream().to_string();
                    record.fields.insert(name, self.expression(site, &field.expr));
                }
                InitialKind::Record(record)
            }
            Expr::Tuple(tuple) => InitialKind::Record(self.in_order(site, tuple.elems.iter())),
            Expr::Array(array) => {
                let record = self.in_order(site, array.elems.iter());
                let item = |index: usize| record.fields[&index.to_string()].literal().cloned();
                let list =
                    |items| Spanned { value: ValueKind::List(items), span: span_of(locate, expr) };
                match (0..array.elems.len()).map(item).collect() {
                    Some(items) => InitialKind::Literal(list(items)),
                    None => InitialKind::Record(record),
                }
            }
            Expr::Repeat(array) => match self.expression(site, &array.expr) {
                Initial { value: InitialKind::OfType, .. } => InitialKind::OfType,
                item if item.is_zero() => InitialKind::Zero,
                _ => literal(),
            },
            Expr::Call(call) => self.call_expression(site, call),
            Expr::MethodCall(call) => {
                let keeps_text =
                    ["into", "to_owned", "to_string"].iter().any(|each| call.method == each);
                let own = self.expression(site, &call.receiver);
                let is_text =
                    own.literal().is_some_and(|own| matches!(own.value, ValueKind::Text(_)));
                if keeps_text && is_text { own.value } else { InitialKind::Code }
            }
            Expr::Macro(call) if call.mac.path.is_ident("vec") && call.mac.tokens.is_empty() => {
                InitialKind::Zero
            }
            Expr::Macro(call) if call.mac.path.is_ident("vec") => {
                let items = &call.mac.tokens;
                let array =
                    syn::parse2(quote::quote_spanned!(call.mac.delimiter.span().join()=> [#items]));
                // Zeros make an array's own default, but not a list's.
                let own = array.ok().map(|array| self.expression(site, &array));
                let own = own.filter(|own| own.literal().is_some() && !own.is_zero());
                own.map_or(InitialKind::Code, |own| own.value)
            }
            _ => self.constant(site, expr).unwrap_or_else(literal),
        };
        Initial { value, span: span_of(locate, expr) }
    }

    fn in_order(&mut self, site: Site, fields: Iter<'_, Expr>) -> Record {
        let field = |(index, each): (usize, _)| (index.to_string(), self.expression(site, each));
        Record { fields: fields.enumerate().map(field).collect(), ..Record::default() }
    }

    fn call_expression(&mut self, site: Site, call: &syn::ExprCall) -> InitialKind {
        let Expr::Path(function) = &*call.func else { return InitialKind::Code };
        let path = segments(&function.path);
        let path: Vec<_> = path.iter().map(String::as_str).collect();
        match (&path[..], call.args.first()) {
            (_, None) => self.called(site.module, &function.path),
            ([.., ty, "with_capacity"], _) if is_collection(ty) => InitialKind::Zero,
            ([.., "String", "from"] | [.., "Box" | "Cell" | "RefCell", "new"], Some(inner)) => {
                self.expression(site, inner).value
            }
            ([.., name], _) if name.starts_with(char::is_uppercase) && *name != "Some" => {
                let name = Some(name.to_string());
                InitialKind::Record(Record { name, ..self.in_order(site, call.args.iter()) })
            }
            _ => InitialKind::Code,
        }
    }

    fn called(&mut self, module: usize, function: &syn::Path) -> InitialKind {
        let path = segments(function);
        let functions = self.functions(module, &path, MAX_LEVELS);
        if let Some(result) = self.result(&functions) {
            return result.value;
        }
        let no_flags = || Spanned { value: ValueKind::List(Vec::new()), span: self.owner.span };
        match &path.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            _ if !functions.is_empty() => InitialKind::Code,
            [.., "default"] => InitialKind::OfType,
            [.., ty, "new"] if is_collection(ty) => InitialKind::Zero,
            [.., _, "empty"] => InitialKind::Literal(no_flags()),
            _ => InitialKind::Code,
        }
    }

    /// Lists the declarations of a free function, or of one of the type's own.
    fn functions(&mut self, module: usize, path: &[String], imports_left: usize) -> Vec<Site> {
        let Some((name, outer)) = path.split_last().filter(|_| imports_left > 0) else {
            return Vec::new();
        };
        if outer.is_empty() {
            let own = &self.modules.all[module];
            if let Some(declared) = own.functions.get(name) {
                return declared.iter().map(|&span| Site { module, span }).collect();
            }
            return match own.names.get(name).map(Vec::as_slice) {
                Some([(Meaning::Import(path), _)]) => {
                    self.functions(module, &path.clone(), imports_left - 1)
                }
                _ => Vec::new(),
            };
        }
        match self.outer(module, outer)[..] {
            [Meaning::Module(inner)] => {
                self.functions(inner, std::slice::from_ref(name), imports_left - 1)
            }
            [Meaning::Derived(site)] if site.span == self.owner.span => {
                self.modules.associated(self.owner, name)
            }
            _ => Vec::new(),
        }
    }

    /// Resolves the start of a path.
    fn outer(&mut self, module: usize, path: &[String]) -> Vec<Meaning> {
        match path {
            [own] if own == "Self" => vec![Meaning::Derived(self.owner)],
            _ => self.modules.resolve_type(module, path),
        }
    }

    /// Evaluates the one function among these, if its body is one expression after any `let`.
    fn result(&mut self, functions: &[Site]) -> Option<Initial> {
        let [site] = *functions else { return None };
        let function = self.modules.parse::<syn::ItemFn>(site.span).ok()?;
        let text = self.modules.text(site.span.file);
        let may_leave_early =
            tokens::flat(&text, site.span.range()).any(|token| token.text == "return");
        match &function.block.stmts[..] {
            [before @ .., Stmt::Expr(last, None)]
                if !may_leave_early && before.iter().all(|each| matches!(each, Stmt::Local(_))) =>
            {
                self.hop(site, last)
            }
            _ => None,
        }
    }

    fn constant(&mut self, site: Site, expr: &Expr) -> Option<InitialKind> {
        let Expr::Path(path) = expr else { return None };
        let path = segments(&path.path);
        if matches!(&path[..], [.., ty, name] if ty.ends_with("Quat") && name == "IDENTITY") {
            return Some(self.expression(site, &syn::parse_quote!([0, 0, 0, 1])).value);
        }
        let (name, outer) = path.split_last()?;
        let own = self.modules.resolve(site.module, &path);
        let site = match (&own[..], &self.outer(site.module, outer)[..]) {
            ([Meaning::Constant(site)], _) => *site,
            (_, [Meaning::Derived(own)]) if own.span == self.owner.span => {
                let [site] = self.modules.associated(self.owner, name)[..] else { return None };
                site
            }
            (_, [Meaning::Foreign(ty, _)]) => {
                let is_zero = matches!(
                    (ty.as_str(), name.as_str()),
                    ("" | "Option", "None") | (_, "PhantomData")
                ) || name == "ZERO" && !ty.is_empty();
                return is_zero.then_some(InitialKind::Zero);
            }
            _ => return None,
        };
        let constant = self.modules.parse::<syn::ItemConst>(site.span).ok();
        let value = constant.and_then(|constant| self.hop(site, &constant.expr));
        Some(value.map_or(InitialKind::Code, |initial| initial.value))
    }

    fn hop(&mut self, site: Site, expr: &Expr) -> Option<Initial> {
        if self.hops == MAX_HOPS || self.level == MAX_LEVELS {
            return None;
        }
        (self.hops, self.level) = (self.hops + 1, self.level + 1);
        let value = self.expression(site, expr);
        self.level -= 1;
        Some(value)
    }
}
