use savewright::Save;

#[derive(Save)]
#[save(root, version = 1)]
struct Generic<T> {
    #[save(id = 1)]
    field: T,
}

#[derive(Save)]
#[save(remote = std::num::Wrapping<u8>)]
struct Mirror(#[save(key)] u8);

#[derive(Save)]
union Union {
    byte: u8,
}

#[derive(Save)]
struct Fields(&'static str, Option<Option<Union>>, std::collections::BTreeSet<f32>);

#[derive(Save)]
struct Endless(u8, Box<Endless>);

#[derive(Save)]
struct Conditional {
    #[cfg(all())]
    #[save(id = 1)]
    field: u8,
}

#[derive(Save)]
#[save(flags)]
struct Flags {
    #[save(id = 0)]
    count: u8,
}

fn main() {}
