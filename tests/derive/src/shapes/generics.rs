use std::borrow::Cow;
use std::marker::PhantomData;

use savewright::Save;

#[derive(Save, Debug, PartialEq)]
pub struct Grid<T, const LAYERS: usize = 1> {
    #[save(id = 1, range = ..100)]
    pub width: u8,
    #[save(id = 2)]
    pub cells: [Vec<T>; LAYERS],
    #[save(id = 3)]
    pub wraps: bool,
    #[save(skip)]
    pub hovered: Option<T>,
}

#[derive(Save, Debug, PartialEq)]
pub enum Tree<'a, L, B>
where
    B: Copy,
{
    #[save(id = 0)]
    Leaf(L),
    #[save(id = 1)]
    Branch(B, Cow<'a, str>, Vec<Self>),
}

#[derive(Save, Debug)]
pub struct Id<T>(pub u32, #[save(skip)] pub PhantomData<fn() -> T>);

#[derive(Save, Debug)]
#[save(skip(T), transparent)]
pub struct Link<T> {
    pub to: Id<T>,
}
