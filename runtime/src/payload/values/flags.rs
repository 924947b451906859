//! The methods of a generated `flags` type.

/// Gives `struct Name { bits: u64 }` its set operations, `Debug` and codec. The flags' own
/// constants may have any name, so this calls nothing through `Self::`.
#[doc(hidden)]
#[macro_export]
macro_rules! __flag_set {
    ($name:ty { $($bit:literal $flag:literal)* }) => {
        impl $name {
            /// Returns the set with no flag.
            pub const fn empty() -> Self {
                Self { bits: 0 }
            }

            /// Returns the set of every flag.
            pub const fn all() -> Self {
                Self { bits: 0 $(| 1 << $bit)* }
            }

            /// Returns the set with bit n for the flag with ID n, or `None` if a bit is no flag.
            pub const fn from_bits(bits: u64) -> Option<Self> {
                if bits & !(0 $(| 1 << $bit)*) == 0 { Some(Self { bits }) } else { None }
            }

            /// Returns the bits. Bit n is the flag with ID n.
            pub const fn bits(self) -> u64 {
                self.bits
            }

            /// Says whether no flag is set.
            pub const fn is_empty(self) -> bool {
                self.bits == 0
            }

            /// Says whether all of `flags` are set.
            pub const fn contains(self, flags: Self) -> bool {
                self.bits & flags.bits == flags.bits
            }

            /// Says whether any of `flags` is set.
            pub const fn intersects(self, flags: Self) -> bool {
                self.bits & flags.bits != 0
            }

            /// Sets `flags`.
            pub const fn insert(&mut self, flags: Self) {
                self.bits |= flags.bits;
            }

            /// Clears `flags`.
            pub const fn remove(&mut self, flags: Self) {
                self.bits &= !flags.bits;
            }

            /// Sets or clears `flags`.
            pub const fn set(&mut self, flags: Self, on: bool) {
                self.bits = if on { self.bits | flags.bits } else { self.bits & !flags.bits };
            }
        }

        $crate::__flag_set!(@operator $name, BitOr bitor, BitOrAssign bitor_assign, |a, b| a | b);
        $crate::__flag_set!(@operator $name, BitAnd bitand, BitAndAssign bitand_assign, |a, b| a & b);
        $crate::__flag_set!(@operator $name, BitXor bitxor, BitXorAssign bitxor_assign, |a, b| a ^ b);
        $crate::__flag_set!(@operator $name, Sub sub, SubAssign sub_assign, |a, b| a & !b);

        impl ::core::fmt::Debug for $name {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                $crate::__private::debug_flags(self.bits, &[$(($bit, $flag)),*], f)
            }
        }

        impl $crate::__private::Varint for $name {
            #[inline]
            fn to_varint(&self) -> u64 {
                self.bits
            }

            #[inline]
            fn from_varint(bits: u64) -> Option<Self> {
                (bits & !(0 $(| 1 << $bit)*) == 0).then_some(Self { bits })
            }
        }
    };
    (
        @operator $name:ty, $op:ident $call:ident, $assign:ident $assign_call:ident,
        |$a:ident, $b:ident| $bits:expr
    ) => {
        impl ::core::ops::$op for $name {
            type Output = Self;

            fn $call(self, other: Self) -> Self {
                let ($a, $b) = (self.bits, other.bits);
                Self { bits: $bits }
            }
        }

        impl ::core::ops::$assign for $name {
            fn $assign_call(&mut self, other: Self) {
                *self = ::core::ops::$op::$call(*self, other);
            }
        }
    };
}

/// Prints a flag set as `{Poisoned, Wet}`.
pub fn debug_flags(
    bits: u64,
    flags: &[(u32, &str)],
    f: &mut std::fmt::Formatter<'_>,
) -> std::fmt::Result {
    let mut set = f.debug_set();
    for (_, name) in flags.iter().filter(|(bit, _)| bits >> bit & 1 == 1) {
        set.entry(&format_args!("{name}"));
    }
    set.finish()
}
