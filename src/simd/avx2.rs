//! AVX2, with and without AVX-VNNI's fused dot products.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{Isa, Simd, kernels, token};

#[derive(Clone, Copy)]
pub struct Ymm<const VNNI: bool>(pub(super) ());

pub type Avx2 = Ymm<false>;
pub type AvxVnni = Ymm<true>;

token!(Avx2, is_x86_feature_detected: "avx2", "fma", "bmi1", "bmi2", "lzcnt", "popcnt";
    #[inline(always)]
    fn dot_bytes(self, inputs: &[i8; 64], weights: &[i8; 64]) -> i16 {
        let ([a, b], [c, d]): ([V; 2], [V; 2]) = (cast(*inputs), cast(*weights));
        // SAFETY: the token exists, so the CPU has these instructions.
        unsafe {
            let pairs = _mm256_add_epi16(_mm256_maddubs_epi16(a, c), _mm256_maddubs_epi16(b, d));
            let eight = _mm_add_epi16(_mm256_castsi256_si128(pairs), _mm256_extracti128_si256::<1>(pairs));
            let four = _mm_madd_epi16(eight, _mm_set1_epi16(1));
            let two = _mm_add_epi32(four, _mm_shuffle_epi32::<0b11_10>(four));
            _mm_cvtsi128_si32(_mm_add_epi32(two, _mm_shuffle_epi32::<1>(two))) as i16
        }
    }
);
token!(AvxVnni, is_x86_feature_detected: "avx2", "fma", "bmi1", "bmi2", "lzcnt", "popcnt", "avxvnni");

type V = __m256i;

impl<const VNNI: bool> Simd for Ymm<VNNI>
where
    Self: Isa,
{
    type Vector = V;
    type Bytes = __m128i;
    type SearchIsa = Avx2;

    fn search_isa(self) -> Avx2 {
        Ymm(())
    }

    kernels! {
        fn splat32(value: i32) -> V { _mm256_set1_epi32(value) }
        fn widen(bytes: __m128i) -> V { _mm256_cvtepi8_epi16(bytes) }
        fn add16(a: V, b: V) -> V { _mm256_add_epi16(a, b) }
        fn sub16(a: V, b: V) -> V { _mm256_sub_epi16(a, b) }
        fn mul16(a: V, b: V) -> V { _mm256_mullo_epi16(a, b) }
        fn clamp16(a: V, most: i16) -> V {
            _mm256_min_epi16(_mm256_max_epi16(a, _mm256_setzero_si256()), _mm256_set1_epi16(most))
        }
        fn dot16(sum: V, a: V, b: V) -> V {
            if VNNI { _mm256_dpwssd_avx_epi32(sum, a, b) } else { _mm256_add_epi32(sum, _mm256_madd_epi16(a, b)) }
        }
        fn dot8(sum: V, inputs: V, weights: V) -> V {
            if VNNI {
                _mm256_dpbusd_avx_epi32(sum, inputs, weights)
            } else {
                let pairs = _mm256_maddubs_epi16(inputs, weights);
                _mm256_add_epi32(sum, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)))
            }
        }
        fn narrow(a: V, b: V, shift: i32) -> V {
            let shift = _mm_cvtsi32_si128(shift);
            // Packing works within 128-bit lanes, so the 64-bit pieces need putting back in order.
            let packed = _mm256_packus_epi16(_mm256_srl_epi16(a, shift), _mm256_srl_epi16(b, shift));
            _mm256_permute4x64_epi64::<0b11_01_10_00>(packed)
        }
        fn positive32(a: V) -> u32 {
            _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpgt_epi32(a, _mm256_setzero_si256()))) as u32
        }
        fn mul_add_f32(a: V, b: V, c: V) -> V { cast(_mm256_fmadd_ps(cast(a), cast(b), cast(c))) }
        fn add_f32(a: V, b: V) -> V { cast(_mm256_add_ps(cast(a), cast(b))) }
        fn mul_f32(a: V, b: V) -> V { cast(_mm256_mul_ps(cast(a), cast(b))) }
        fn over_root_f32(a: V, b: V) -> V { cast(_mm256_div_ps(cast(a), _mm256_sqrt_ps(cast(b)))) }
        fn clamp_f32(a: V, least: V, most: V) -> V {
            cast(_mm256_min_ps(_mm256_max_ps(cast(a), cast(least)), cast(most)))
        }
        fn below_f32(a: V, limit: V) -> V {
            cast(_mm256_and_ps(cast(a), _mm256_cmp_ps::<_CMP_LT_OQ>(cast(a), cast(limit))))
        }
    }
}
