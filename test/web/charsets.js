const bytes = (text) => Buffer.from(text, "latin1");

/** A content type, a body, and the text that it holds. */
export const CHARSET_CASES = [
  ["text/plain; charset=ISO-8859-1", bytes("caf\xe9 \x80\x93"), "café €“"],
  ['text/html; charset="gbk"', bytes("<meta charset=utf-8>\xca\xc0\xbd\xe7"), "世界"],
  ["text/html", bytes("<META CharSet='Shift_JIS'>\x90\xa2\x8aE"), "世界"],
  ["text/html", bytes('<meta http-equiv=Content-Type content="text/html; charset=koi8-r">\xcd\xc9\xd2'), "мир"],
  ["text/xml", bytes('<?xml encoding="latin1"?>\xe9'), '<?xml encoding="latin1"?>é'],
  ["text/html; charset=latin1", Buffer.from("\ufeff<p>é"), "é"],
  ["text/html", Buffer.from("\ufeff<p>é", "utf16le"), "é"],
  ["text/plain", Buffer.from("\ufeffé", "utf16le").swap16(), "é"],
  ["text/html; charset=nonsense", "<meta charset=utf-16>é", "é"],
  ["text/plain", "<meta charset=gbk>é", "<meta charset=gbk>é"],
];
