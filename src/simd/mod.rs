//! CPU detection, and the vector operations of each instruction set.
//!
//! A back end is a token type that exists only once detection has passed, so its methods are safe to call.
//! Every back end gives the same integers.

mod bits;
#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(all(
    target_arch = "arm",
    target_has_atomic = "64",
    any(target_os = "android", all(target_os = "linux", target_abi = "eabihf"))
))]
#[path = "neon32.rs"]
mod neon;
#[cfg(not(target_feature = "simd128"))]
mod scalar;
#[cfg(target_feature = "simd128")]
mod simd128;

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(target_arch = "x86_64")]
mod sse41;

use bytemuck::{Pod, Zeroable};

pub use bits::Bits;
#[cfg(not(target_feature = "simd128"))]
pub use scalar::Scalar;

/// An instruction set that code can be compiled for.
pub trait Isa: Copy + Send + Sync + 'static {
    /// Runs `work` with the instruction set switched on. Only what inlines into it gains, so the closure
    /// and the functions under it need `#[inline(always)]`.
    fn run<R>(self, work: impl FnOnce() -> R) -> R;

    /// The sum of the products of `inputs`, of 0 to 127, and `weights`. It wraps at 16 bits, which every
    /// instruction set multiplies well.
    #[inline(always)]
    fn dot_bytes(self, inputs: &[i8; 64], weights: &[i8; 64]) -> i16 {
        let mut sum = 0_i16;
        for at in 0..64 {
            sum = sum.wrapping_add(i16::from(inputs[at]) * i16::from(weights[at]));
        }
        sum
    }
}

/// The operations that the nets are written in. All arithmetic wraps.
#[cfg_attr(
    not(all(feature = "internals", feature = "foreign-nets")),
    allow(dead_code, reason = "some serve only the trainer or foreign nets")
)]
pub trait Simd: Isa {
    /// One register, of at most 64 bytes.
    type Vector: Pod;
    /// A byte for each of its `i16` lanes.
    type Bytes: Pod;
    /// What the search itself is compiled for. Back ends share these, which keeps the library small.
    type SearchIsa: Isa;

    fn search_isa(self) -> Self::SearchIsa;
    fn splat32(self, value: i32) -> Self::Vector;
    /// Signed bytes as `i16` lanes.
    fn widen(self, bytes: Self::Bytes) -> Self::Vector;
    fn add16(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn sub16(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn mul16(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// Clamps each `i16` between 0 and `most`.
    fn clamp16(self, a: Self::Vector, most: i16) -> Self::Vector;
    /// Adds the products of the `i16` lanes to `sum`, in `i32` lanes of the back end's choosing.
    fn dot16(self, sum: Self::Vector, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// Adds to each `i32` lane the products of its four bytes: `inputs` of 0 to 127, and signed `weights`.
    fn dot8(self, sum: Self::Vector, inputs: Self::Vector, weights: Self::Vector) -> Self::Vector;
    /// The `i16` lanes of `a` and then `b`, as unsigned numbers shifted right. Each must then fit a byte.
    fn narrow(self, a: Self::Vector, b: Self::Vector, shift: i32) -> Self::Vector;
    /// One bit for each `i32` lane that is above zero.
    fn positive32(self, a: Self::Vector) -> u32;

    // The trainer's operations, on `f32` lanes. Back ends may round them differently.

    /// `a` × `b` + `c`.
    fn mul_add_f32(self, a: Self::Vector, b: Self::Vector, c: Self::Vector) -> Self::Vector;
    fn add_f32(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn mul_f32(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// `a` over the square root of `b`.
    fn over_root_f32(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn clamp_f32(self, a: Self::Vector, least: Self::Vector, most: Self::Vector) -> Self::Vector;
    /// The lanes of `a` that are below `limit`, and zero in the others.
    fn below_f32(self, a: Self::Vector, limit: Self::Vector) -> Self::Vector;
}

/// A cache line of weights or sums. Every back end's vectors tile it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Block(pub [i16; Block::LANES]);

impl Block {
    pub const LANES: usize = 32;
}

/// Work that is written once and compiled for each back end.
pub trait WithSimd {
    type Output;

    fn with<S: Simd>(self, simd: S) -> Self::Output;
}

macro_rules! back_ends {
    ($($(#[$only:meta])? $variant:ident($token:ty) = $name:literal,)+) => {
        /// A back end that this CPU can run.
        #[derive(Clone, Copy)]
        pub enum Backend {
            $($(#[$only])? $variant($token),)+
        }

        impl Backend {
            /// The back ends of every architecture.
            pub const NAMES: &[&str] = &[$($name),+];

            /// Those that this CPU can run, slowest first.
            pub fn available() -> impl Iterator<Item = Self> {
                [$($(#[$only])? <$token>::detect().map(Self::$variant),)+].into_iter().flatten()
            }

            pub fn name(self) -> &'static str {
                match self {
                    $($(#[$only])? Self::$variant(_) => $name,)+
                }
            }

            #[inline(always)]
            pub fn dispatch<W: WithSimd>(self, work: W) -> W::Output {
                match self {
                    $($(#[$only])? Self::$variant(simd) => work.with(simd),)+
                }
            }
        }
    };
}

back_ends! {
    // A host either runs a SIMD128 build or refuses it whole, so that build needs nothing to fall back on.
    #[cfg(not(target_feature = "simd128"))] Scalar(Scalar) = "scalar",
    #[cfg(target_arch = "x86_64")] Sse41(sse41::Sse41) = "sse4.1",
    #[cfg(target_arch = "x86_64")] Avx2(avx2::Avx2) = "avx2",
    #[cfg(target_arch = "x86_64")] AvxVnni(avx2::AvxVnni) = "avx-vnni",
    #[cfg(target_arch = "x86_64")] Avx512(avx512::Avx512) = "avx512",
    #[cfg(target_arch = "x86_64")] Avx512Vnni(avx512::Avx512Vnni) = "avx512-vnni",
    #[cfg(any(
        target_arch = "aarch64",
        all(target_arch = "arm", target_has_atomic = "64", any(target_os = "android", all(target_os = "linux", target_abi = "eabihf"))),
    ))] Neon(neon::Neon) = "neon",
    #[cfg(target_arch = "aarch64")] NeonDot(neon::NeonDot) = "neon-dotprod",
    #[cfg(target_feature = "simd128")] Simd128(simd128::Simd128) = "simd128",
}

impl Backend {
    pub fn best() -> Self {
        Self::available().last().expect("every build has a back end that needs no detection")
    }
}

/// Asks for a value's cache line ahead of its use.
#[inline(always)]
#[allow(unsafe_code)]
pub fn prefetch<T>(value: &T) {
    let address = std::ptr::from_ref(value).cast::<i8>();
    #[cfg(target_arch = "x86_64")]
    // SAFETY: SSE is part of x86-64, and a prefetch has no visible effect.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address);
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch has no visible effect.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    // WebAssembly has no prefetch, so a load stands in. That holds the CPU up, but several in a row share one wait.
    #[cfg(target_family = "wasm")]
    if size_of::<T>() > 0 {
        // SAFETY: the byte is the value's own, it may be uninitialised, and no other thread exists to write it.
        unsafe { address.cast::<std::mem::MaybeUninit<u8>>().read_volatile() };
    }
    let _ = address;
}

/// Declares a token's detection and its `Isa` from one list of CPU features, so the two cannot differ.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! token {
    ($token:ty, $detected:ident: $($feature:tt),+ $(; $($method:item)+)?) => {
        impl $token {
            pub fn detect() -> Option<Self> {
                ($(std::arch::$detected!($feature))&&+).then_some(Self(()))
            }
        }

        impl $crate::simd::Isa for $token {
            #[inline(always)]
            fn run<R>(self, work: impl FnOnce() -> R) -> R {
                $(#[target_feature(enable = $feature)])+
                fn enabled<R>(work: impl FnOnce() -> R) -> R {
                    work()
                }
                // SAFETY: the token exists, so the CPU has these features.
                unsafe { enabled(work) }
            }

            $($($method)+)?
        }
    };
}

/// Defines `Simd` methods whose bodies are intrinsics.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! kernels {
    ($(fn $name:ident($($argument:ident: $type:ty),*) -> $output:ty $body:block)+) => {$(
        #[inline(always)]
        fn $name(self, $($argument: $type),*) -> $output {
            // SAFETY: the token exists, so the CPU has these instructions. None touches memory.
            unsafe { $body }
        }
    )+};
}

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
use {kernels, token};

#[cfg(test)]
mod tests {
    use super::*;

    struct DotBytes([i8; 64], [i8; 64]);

    impl WithSimd for &DotBytes {
        type Output = i16;

        fn with<S: Simd>(self, simd: S) -> i16 {
            simd.search_isa().dot_bytes(&self.0, &self.1)
        }
    }

    #[test]
    fn a_dot_product_of_bytes_wraps_and_never_saturates_on_every_back_end() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut cases = vec![DotBytes([127; 64], [127; 64]), DotBytes([127; 64], [-128; 64])];
        cases.extend(
            (0..200).map(|_| DotBytes([(); 64].map(|()| rng.i8(0..)), [(); 64].map(|()| rng.i8(..)))),
        );
        for case in &cases {
            let exact: i32 = case.0.iter().zip(case.1).map(|(&a, b)| i32::from(a) * i32::from(b)).sum();
            for backend in Backend::available() {
                assert_eq!(backend.dispatch(case), exact as i16, "{}", backend.name());
            }
        }
    }
}
