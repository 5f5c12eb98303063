// Package filecheck checks text against CHECK lines, with the verdicts and messages of
// LLVM 22's FileCheck.
package filecheck
