assertEqual(["@AZ[`az{".toLowerCase(), "@AZ[`az{".toUpperCase(), "q".toUpperCase()], ["@az[`az{", "@AZ[`AZ{", "Q"]);
assertEqual(["Straße ÿµ".toUpperCase(), "ÉCOLE İ 𐐀".toLowerCase(), "ΐ".toUpperCase().length], ["STRASSE ŸΜ", "école i̇ 𐐨", 3]);
assertEqual(["ΟΔΟΣ ΣΑ Σ".toLowerCase(), "Α.Σ.".toLowerCase(), "ΑΣ'Α".toLowerCase()], ["οδος σα σ", "α.ς.", "ασ'α"]);

// Long text is converted in pieces, whose joins must not show.
for (let length = 254; length < 258; length++) {
  assertEqual(("É".repeat(length) + "𐐀Σ").toLowerCase(), "é".repeat(length) + "𐐨ς");
  assertEqual(("é".repeat(length) + "e\u0301\u0323").normalize(), "é".repeat(length) + "\u1eb9\u0301");
}

assertEqual(["NFC", "NFD", "NFKC", "NFKD"].map((form) => "éﬁ".normalize(form)), ["éﬁ", "e\u0301ﬁ", "éfi", "e\u0301fi"]);
assertEqual("Crème Brûlée".normalize("NFD").replace(/\p{Diacritic}/gu, ""), "Creme Brulee");
assertThrows(RangeError, () => "a".normalize("nfc"));

// Latin-1 has a table of its own, which must agree with the general conversion.
for (let code = 0; code < 256; code++) {
  const letter = String.fromCharCode(code);
  assertEqual([letter.toLowerCase() + "€", letter.toUpperCase() + "€"], [`${letter}€`.toLowerCase(), `${letter}€`.toUpperCase()]);
}
