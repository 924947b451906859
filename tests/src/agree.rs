//! Reads every part of a view through its methods, and holds each against the decoded value.

use std::fmt::Debug;
use std::time::Duration;

use savewright::view::{Array, List, Map, Ref, Set, View};
use savewright::{Error, Keyed, Timestamp, Uuid};

use crate::{kinds, realm_v3, viewed};

/// What a walk met.
#[derive(Debug, Default)]
pub struct Tally {
    /// How many values it read.
    pub values: usize,
    /// The errors, each of which hid the values below it.
    pub errors: Vec<Error>,
}

impl Tally {
    /// Walks a view. It panics on a value that differs from `want`; with none it allocates only errors.
    pub fn of<'a, V: Agree<'a>>(view: V, want: Option<&V::Owned>) -> Self {
        let mut tally = Self::default();
        tally.visit(Ok(view), want);
        tally
    }

    fn visit<'a, V: Agree<'a>>(&mut self, view: Result<V, Error>, want: Option<&V::Owned>) {
        let Some(view) = self.ok(view) else { return };
        self.values += 1;
        if let Some(want) = want
            && let Some(owned) = self.ok(view.clone().into_owned())
        {
            // As text, since a NaN is not equal to itself.
            assert_eq!(format!("{owned:?}"), format!("{want:?}"));
        }
        view.parts(want, self);
    }

    fn ok<T>(&mut self, result: Result<T, Error>) -> Option<T> {
        result.map_err(|error| self.errors.push(error)).ok()
    }

    fn items<'a, V: Agree<'a>>(&mut self, list: List<'a, V>, want: Option<&[V::Owned]>) {
        for (index, item) in list.iter().enumerate() {
            let want = want.filter(|_| item.is_ok()).map(|want| &want[index]);
            self.visit(item, want);
        }
        let (len, is_empty) = (self.ok(list.len()), self.ok(list.is_empty()));
        let Some(want) = want else { return };
        assert!(len.is_none_or(|len| len == want.len()));
        assert!(is_empty.is_none_or(|is_empty| is_empty == want.is_empty()));
        assert!(self.ok(list.get(want.len())).flatten().is_none());
        if let Some(last) = want.last()
            && let Some(found) = self.ok(list.get(want.len() - 1))
            && let Some(found) = self.ok(found.unwrap().into_owned())
        {
            assert_eq!(format!("{found:?}"), format!("{last:?}"));
        }
    }
}

/// A view whose parts a test can reach.
pub trait Agree<'a>: View<'a, Owned: Debug> {
    /// Visits each part.
    fn parts(&self, _want: Option<&Self::Owned>, _tally: &mut Tally) {}
}

macro_rules! leaves {
    ($($ty:ty),*) => { $(impl<'a> Agree<'a> for $ty {})* };
}

leaves!(bool, u8, u16, u32, u64, i8, i16, i32, i64, f32, f64, &'a str, &'a [u8]);
leaves!(char, u128, i128, savewright::view::Json<'a>);
leaves!(Uuid, Timestamp, Duration, [f32; 3], [i8; 2], [u8; 2]);
leaves!(kinds::State, kinds::Mode, kinds::Coins, kinds::out, kinds::other_, kinds::Some, kinds::sw);
leaves!(viewed::Facing, viewed::Side, viewed::Corner);

macro_rules! structs {
    ($($module:ident::$view:ident { $($method:ident $(= $member:tt)?)* })*) => {$(
        impl<'a> Agree<'a> for $module::$view<'a> {
            fn parts(&self, want: Option<&Self::Owned>, tally: &mut Tally) {
                $(tally.visit(self.$method(), want.map(|want| structs!(@ want, $($member)? $method)));)*
            }
        }
    )*};
    (@ $want:ident, $member:tt $($method:ident)?) => { &$want.$member };
}

structs! {
    kinds::KindsView { numbers texts nested mobs tree shape names leader }
    kinds::NumbersView {
        small level debt plain hash ratio exact facing lean on state mode position zoom coins far
    }
    kinds::TextsView { name blob digits id when played }
    kinds::NestedView { slots grid by_blob pair board spots tags rows modes }
    kinds::SpotView { _0 = 0 _1 = 1 }
    kinds::OptionView { r#type self_ out input r#gen audit Default sw }
    kinds::VecView { len }
    kinds::usizeView { clone }
    kinds::DefaultView { f }
    realm_v3::RealmView { day regions hero herd players chunks tolls }
    realm_v3::RegionView { creatures climate is_known }
    realm_v3::CreatureView { id name friend }
    viewed::CameraView_ { zoom }
    viewed::CameraViewView { clone }
    viewed::KeyView { number text parts names pairs facing id corner side zero }
    viewed::OwnerView { name }
    viewed::EndsView { signed plain fine hand dice opens corner grid glyphs note mark last }
}

leaves!(kinds::historyView<'a>);

impl<'a> Agree<'a> for kinds::MobView<'a> {
    fn parts(&self, want: Option<&kinds::Mob>, tally: &mut Tally) {
        tally.visit(self.id(), want.map(|want| &want.id));
        tally.visit(self.target(), want.map(|want| &want.target));
        tally.visit(self.home(), want.map(|want| &*want.home));
    }
}

impl<'a> Agree<'a> for kinds::TreeView<'a> {
    fn parts(&self, want: Option<&kinds::Tree>, tally: &mut Tally) {
        tally.visit(self.left(), want.map(|want| want.left.as_deref().cloned()).as_ref());
        tally.visit(self.children(), want.map(|want| &want.children));
    }
}

impl<'a> Agree<'a> for viewed::AtlasView<'a> {
    fn parts(&self, want: Option<&viewed::Atlas>, tally: &mut Tally) {
        macro_rules! fields {
            ($($name:ident)*) => { $(tally.visit(self.$name(), want.map(|want| &want.$name));)* };
        }
        fields!(cells by_key keys marks scores levels owners people ends title angles);
        fields!(name number stock times fixed);
        tally.visit(self.to_owned_(), want.map(|want| &want.to_owned));
        tally.visit(self.inner(), want.map(|want| want.inner.as_deref().cloned()).as_ref());
    }
}

macro_rules! newtypes {
    ($($view:ty),*) => {$(
        impl<'a> Agree<'a> for $view {
            fn parts(&self, want: Option<&Self::Owned>, tally: &mut Tally) {
                tally.visit(Ok(self.0), want.map(|want| &want.0));
            }
        }
    )*};
}

newtypes!(kinds::TagsView<'a>, kinds::fView<'a>, realm_v3::PlayersView<'a>);
newtypes!(viewed::LabelView<'a>, viewed::ScoresView<'a>, viewed::StockView<'a>);

/// Each arm has a variant's pattern in the view, its pattern in the value, and the pairs of their parts.
macro_rules! enums {
    ($($view:ty { $($found:pat => $wanted:pat => [$($part:expr => $want:expr),*])* })*) => {$(
        impl<'a> Agree<'a> for $view {
            #[allow(unused_variables)]
            fn parts(&self, want: Option<&Self::Owned>, tally: &mut Tally) {
                match (tally.ok(self.variant()), want) {
                    (None, _) => {}
                    $((Some($found), Some($wanted)) => { $(tally.visit(Ok($part), Some($want));)* })*
                    $((Some($found), None) => { $(tally.visit(Ok($part), None);)* })*
                    (found, _) => panic!("{found:?} is not {want:?}"),
                }
            }
        }
    )*};
}

enums! {
    kinds::ShapeView<'a> {
        kinds::ShapeVariant::Point => kinds::Shape::Point => []
        kinds::ShapeVariant::Circle { radius } => kinds::Shape::Circle { radius: x } => [radius => x]
        kinds::ShapeVariant::Both(a, b) => kinds::Shape::Both(x, y) => [a => &**x, b => &**y]
        kinds::ShapeVariant::Other(a) => kinds::Shape::Other(x)
            => [a.id() => &x.id(), a.data() => &x.data().to_vec()]
    }
    kinds::ResultView<'a> {
        kinds::ResultVariant::Ok => kinds::Result::Ok => []
        kinds::ResultVariant::Err(a) => kinds::Result::Err(x) => [a => x]
        kinds::ResultVariant::Self_ => kinds::Result::Self_ => []
        kinds::ResultVariant::default { out: a, crate_: b }
            => kinds::Result::default { out: x, crate_: y } => [a => x, b => y]
    }
    viewed::MarkView<'a> {
        viewed::MarkVariant::Dot => viewed::Mark::Dot => []
        viewed::MarkVariant::Line(a, b) => viewed::Mark::Line(x, y) => [a => x, b => y]
        viewed::MarkVariant::Label { text } => viewed::Mark::Label { text: x } => [text => x]
        viewed::MarkVariant::Nested(a) => viewed::Mark::Nested(x) => [a => &**x]
        viewed::MarkVariant::Other(a) => viewed::Mark::Other(x) => [a.id() => &x.id()]
    }
    viewed::HandView<'a> {
        viewed::HandVariant::Left { fingers } => viewed::Hand::Left { fingers: x } => [fingers => x]
        viewed::HandVariant::Right => viewed::Hand::Right => []
    }
}

macro_rules! tuples {
    ($(($($ty:ident $index:tt)*))*) => {$(
        impl<'a, $($ty: Agree<'a>),*> Agree<'a> for ($($ty),*) {
            fn parts(&self, want: Option<&Self::Owned>, tally: &mut Tally) {
                $(tally.visit(Ok(self.$index.clone()), want.map(|want| &want.$index));)*
            }
        }
    )*};
}

tuples!((A 0 B 1) (A 0 B 1 C 2) (A 0 B 1 C 2 D 3));

impl<'a, T: Keyed<Key: Debug + savewright::Save>, K: Agree<'a, Owned = T::Key>> Agree<'a>
    for Ref<T, K>
{
}

impl<'a, V: Agree<'a>> Agree<'a> for Option<V> {
    fn parts(&self, want: Option<&Self::Owned>, tally: &mut Tally) {
        assert!(want.is_none_or(|want| want.is_some() == self.is_some()));
        if let Some(view) = self {
            tally.visit(Ok(view.clone()), want.and_then(Option::as_ref));
        }
    }
}

impl<'a, V: Agree<'a>> Agree<'a> for List<'a, V> {
    fn parts(&self, want: Option<&Self::Owned>, tally: &mut Tally) {
        tally.items(*self, want.map(|want| &want[..]));
    }
}

impl<'a, V: Agree<'a>, const N: usize> Agree<'a> for Array<'a, V, N> {
    fn parts(&self, want: Option<&Self::Owned>, tally: &mut Tally) {
        tally.items(**self, want.map(|want| &want[..]));
    }
}

impl<'a, V: Agree<'a, Owned: Ord>> Agree<'a> for Set<'a, V> {
    fn parts(&self, want: Option<&Self::Owned>, tally: &mut Tally) {
        for item in *self {
            let Some(item) = tally.ok(item) else { return };
            let want = want.map(|want| want.get(&item.clone().into_owned().unwrap()).unwrap());
            tally.visit(Ok(item), want);
        }
        let Some(want) = want else { return };
        assert_eq!(self.len().unwrap(), want.len());
        assert!(want.iter().all(|item| self.contains(item).unwrap()));
    }
}

impl<'a, K: Agree<'a, Owned: Ord>, V: Agree<'a>> Agree<'a> for Map<'a, K, V> {
    fn parts(&self, want: Option<&Self::Owned>, tally: &mut Tally) {
        for entry in *self {
            let Some((key, value)) = tally.ok(entry) else { return };
            let want = want.map(|want| want.get_key_value(&key.clone().into_owned().unwrap()));
            tally.visit(Ok(key), want.map(|want| want.unwrap().0));
            tally.visit(Ok(value), want.map(|want| want.unwrap().1));
        }
        let Some(want) = want else { return };
        assert_eq!(self.len(), want.len());
        for (key, value) in want {
            if let Some(found) = tally.ok(self.get(key).unwrap().unwrap().into_owned()) {
                assert_eq!(format!("{found:?}"), format!("{value:?}"));
            }
        }
    }
}
