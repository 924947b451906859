//! The types that the runtime stores as they are. The scan goes by their names alone; here the crate
//! counts too, since another crate's `Vec2` or `Duration` needs a mirror.

/// std's types, after the path of their module.
const STD: [(&str, &str); 11] = [
    ("", "bool char f32 f64 u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize str"),
    ("", "String Vec Option Box"),
    ("std::collections::", "VecDeque LinkedList BinaryHeap BTreeSet BTreeMap HashSet HashMap"),
    ("std::borrow::", "Cow"),
    ("std::cell::", "Cell RefCell"),
    ("std::cmp::", "Reverse"),
    ("std::marker::", "PhantomData"),
    ("std::num::", "Wrapping Saturating"),
    ("std::ops::", "Range RangeInclusive"),
    ("std::path::", "PathBuf"),
    ("std::time::", "Duration SystemTime"),
];

/// Other crates' types, and whether the runtime has a feature of the crate's name for them.
const OTHERS: [(&str, &str, bool); 13] = [
    ("arrayvec", "ArrayVec ArrayString", true),
    ("bevy_platform", "HashMap HashSet", true),
    ("glam", "Vec2 Vec3 Vec3A Vec4 Quat DQuat DVec2 DVec3 DVec4", true),
    ("glam", "IVec2 IVec3 IVec4 UVec2 UVec3 UVec4", true),
    ("hashbrown", "HashMap HashSet", true),
    ("indexmap", "IndexMap IndexSet", true),
    ("smallvec", "SmallVec", true),
    ("uuid", "Uuid", true),
    ("ahash", "HashMap HashSet", false),
    ("fnv", "FnvHashMap FnvHashSet", false),
    ("fxhash", "FxHashMap FxHashSet", false),
    ("rustc_hash", "FxHashMap FxHashSet", false),
    ("savewright", "Json Ref Timestamp Unknown Uuid", false),
];

pub fn is_std(library: &str) -> bool {
    matches!(library, "std" | "core" | "alloc")
}

/// Returns the path that names one of std's types anywhere.
pub fn std_path(name: &str) -> Option<String> {
    let listed = STD.iter().find(|(_, names)| lists(names, name)).map(|(module, _)| *module);
    let module = listed.or(name.starts_with("NonZero").then_some("std::num::"))?;
    Some(format!("{module}{name}"))
}

/// Returns the features that a crate's type needs, if the runtime stores it.
pub fn features(library: &str, name: &str) -> Option<Vec<&'static str>> {
    if is_std(library) {
        return std_path(name).map(|_| Vec::new());
    }
    let (own, _, has_feature) =
        OTHERS.iter().find(|(own, names, _)| *own == library && lists(names, name))?;
    Some(Vec::from_iter(has_feature.then_some(*own)))
}

/// Counts the arguments of such a type that a save holds: a hasher or a capacity is none.
pub fn held_arguments(name: &str) -> usize {
    match name {
        "PhantomData" | "ArrayString" | "Ref" => 0,
        _ if name.ends_with("Map") => 2,
        _ => 1,
    }
}

fn lists(names: &str, name: &str) -> bool {
    names.split(' ').any(|own| own == name)
}
