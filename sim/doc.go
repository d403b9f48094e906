// Package sim is the vocabulary that racekit's simulations share: vectors,
// trigonometry, random streams, ticks, days and a state hash, all of which give
// the same bits on every CPU.
//
// Go may fuse a*b + c into one instruction that rounds once instead of twice,
// and does so on some CPUs only. Code that must be portable, a studio's own
// vehicle or driver included, follows two rules:
//
//   - Round each product that feeds a sum: float64(a*b) + c. The functions here
//     do so, and stay unfused when they are inlined.
//   - From package math use only Sqrt, Abs, Floor, Ceil, Trunc, Round, Mod,
//     Copysign and the bit and class functions. Use [SinCos] and [Atan2] for angles.
//
// Units are SI. X points east, Y north, and angles run anticlockwise from X.
package sim
