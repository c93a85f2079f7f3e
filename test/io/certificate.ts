import { generateKeyPairSync, sign, X509Certificate } from 'node:crypto';

// Node reads certificates but makes none, and a private key does not belong in a repository.

function der(tag, ...parts) {
  const body = Buffer.concat(parts.map((part) => Buffer.from(part)));
  const length = body.length < 128 ? [body.length] : [0x82, body.length >> 8, body.length & 255];
  return Buffer.concat([Buffer.from([tag, ...length]), body]);
}
const sequence = (...parts) => der(0x30, ...parts);
const oid = (...bytes) => der(6, bytes);

/** A new self-signed certificate for 127.0.0.1 and agent.test, with its key. */
export function loopbackCertificate() {
  const { publicKey, privateKey } = generateKeyPairSync('ed25519');
  const ed25519 = sequence(oid(43, 101, 112));
  const name = sequence(der(0x31, sequence(oid(85, 4, 3), der(12, 'loopback'))));
  const validity = sequence(der(23, '200101000000Z'), der(24, '99991231235959Z'));
  const address = sequence(oid(85, 29, 17), der(4, sequence(der(0x87, [127, 0, 0, 1]), der(0x82, 'agent.test'))));
  const version = der(0xa0, der(2, [2]));
  const key = publicKey.export({ type: 'spki', format: 'der' });
  const signed = sequence(version, der(2, [1]), ed25519, name, validity, name, key, der(0xa3, sequence(address)));
  const certificate = new X509Certificate(sequence(signed, ed25519, der(3, [0], sign(null, signed, privateKey))));
  return { cert: certificate.toString(), key: privateKey.export({ type: 'pkcs8', format: 'pem' }) };
}
