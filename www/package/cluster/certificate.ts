// A self-signed certificate for one run. Clients send a token only over TLS, and Node has no call that makes one.

import { generateKeyPairSync, randomBytes, sign, X509Certificate } from "node:crypto";

const DAY = 24 * 60 * 60 * 1000;

/** A DER value. Nothing here is longer than two bytes can say. */
function der(tag: number, ...parts: Uint8Array[]): Buffer {
  const content = Buffer.concat(parts);
  const { length } = content;
  const size = length < 0x80 ? [length] : length < 0x100 ? [0x81, length] : [0x82, length >> 8, length & 0xff];
  return Buffer.concat([Buffer.from([tag, ...size]), content]);
}

const hex = (digits: string) => Buffer.from(digits, "hex");
const sequence = (...parts: Uint8Array[]) => der(0x30, ...parts);
const oid = (digits: string) => der(0x06, hex(digits));
const extension = (id: Buffer, value: Buffer) => sequence(id, der(0x04, value));

function time(at: number): Buffer {
  const digits = new Date(at).toISOString().replace(/\.\d+|[-:T]/g, "");
  // RFC 5280 wants two digits for a year before 2050.
  return digits < "2050" ? der(0x17, Buffer.from(digits.slice(2))) : der(0x18, Buffer.from(digits));
}

/** For 127.0.0.1 and localhost, as PEM. */
export function certificate(): { key: string; cert: string } {
  const { publicKey, privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  const ecdsaWithSha256 = sequence(oid("2a8648ce3d040302"));
  const [commonName, subjectAltName, extendedKeyUsage] = [oid("550403"), oid("551d11"), oid("551d25")];
  const serverAuth = oid("2b06010505070301");
  const name = sequence(der(0x31, sequence(commonName, der(0x0c, Buffer.from("fieldlens")))));
  const hosts = sequence(der(0x82, Buffer.from("localhost")), der(0x87, Buffer.from([127, 0, 0, 1])));
  const [version3, serial] = [der(0xa0, der(0x02, hex("02"))), der(0x02, hex("01"), randomBytes(15))];
  const signed = sequence(
    version3,
    serial,
    ecdsaWithSha256,
    name,
    sequence(time(Date.now() - DAY), time(Date.now() + 365 * DAY)),
    name,
    publicKey.export({ type: "spki", format: "der" }),
    der(0xa3, sequence(extension(subjectAltName, hosts), extension(extendedKeyUsage, sequence(serverAuth)))),
  );
  const signature = der(0x03, hex("00"), sign("sha256", signed, privateKey));
  return {
    key: privateKey.export({ type: "pkcs8", format: "pem" }).toString(),
    cert: new X509Certificate(sequence(signed, ecdsaWithSha256, signature)).toString(),
  };
}
