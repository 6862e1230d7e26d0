//! AVX-512, with and without VNNI's fused dot products.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::cast;

use super::avx2::{Avx2, Ymm};
use super::{Isa, Simd, kernels, token};

#[derive(Clone, Copy)]
pub struct Zmm<const VNNI: bool>(());

pub type Avx512 = Zmm<false>;
pub type Avx512Vnni = Zmm<true>;

token!(Avx512, is_x86_feature_detected: "avx2", "fma", "bmi1", "bmi2", "lzcnt", "popcnt", "avx512f", "avx512bw", "avx512vl");
token!(Avx512Vnni, is_x86_feature_detected:
    "avx2", "fma", "bmi1", "bmi2", "lzcnt", "popcnt", "avx512f", "avx512bw", "avx512vl", "avx512vnni");

type V = __m512i;

impl<const VNNI: bool> Simd for Zmm<VNNI>
where
    Self: Isa,
{
    type Vector = V;
    type Bytes = __m256i;
    type SearchIsa = Avx2;

    fn search_isa(self) -> Avx2 {
        // Both lists of features above hold all of `Avx2`'s.
        Ymm(())
    }

    kernels! {
        fn splat32(value: i32) -> V { _mm512_set1_epi32(value) }
        fn widen(bytes: __m256i) -> V { _mm512_cvtepi8_epi16(bytes) }
        fn add16(a: V, b: V) -> V { _mm512_add_epi16(a, b) }
        fn sub16(a: V, b: V) -> V { _mm512_sub_epi16(a, b) }
        fn mul16(a: V, b: V) -> V { _mm512_mullo_epi16(a, b) }
        fn clamp16(a: V, most: i16) -> V {
            _mm512_min_epi16(_mm512_max_epi16(a, _mm512_setzero_si512()), _mm512_set1_epi16(most))
        }
        fn dot16(sum: V, a: V, b: V) -> V {
            if VNNI { _mm512_dpwssd_epi32(sum, a, b) } else { _mm512_add_epi32(sum, _mm512_madd_epi16(a, b)) }
        }
        fn dot8(sum: V, inputs: V, weights: V) -> V {
            if VNNI {
                _mm512_dpbusd_epi32(sum, inputs, weights)
            } else {
                let pairs = _mm512_maddubs_epi16(inputs, weights);
                _mm512_add_epi32(sum, _mm512_madd_epi16(pairs, _mm512_set1_epi16(1)))
            }
        }
        fn narrow(a: V, b: V, shift: i32) -> V {
            let shift = _mm_cvtsi32_si128(shift);
            // Packing works within 128-bit lanes, so the 64-bit pieces need putting back in order.
            let packed = _mm512_packus_epi16(_mm512_srl_epi16(a, shift), _mm512_srl_epi16(b, shift));
            _mm512_permutexvar_epi64(_mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7), packed)
        }
        fn positive32(a: V) -> u32 { _mm512_cmpgt_epi32_mask(a, _mm512_setzero_si512()).into() }
        fn mul_add_f32(a: V, b: V, c: V) -> V { cast(_mm512_fmadd_ps(cast(a), cast(b), cast(c))) }
        fn add_f32(a: V, b: V) -> V { cast(_mm512_add_ps(cast(a), cast(b))) }
        fn mul_f32(a: V, b: V) -> V { cast(_mm512_mul_ps(cast(a), cast(b))) }
        fn over_root_f32(a: V, b: V) -> V { cast(_mm512_div_ps(cast(a), _mm512_sqrt_ps(cast(b)))) }
        fn clamp_f32(a: V, least: V, most: V) -> V {
            cast(_mm512_min_ps(_mm512_max_ps(cast(a), cast(least)), cast(most)))
        }
        fn below_f32(a: V, limit: V) -> V {
            cast(_mm512_maskz_mov_ps(_mm512_cmp_ps_mask::<_CMP_LT_OQ>(cast(a), cast(limit)), cast(a)))
        }
    }
}
