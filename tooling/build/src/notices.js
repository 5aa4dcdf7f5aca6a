import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;

function noticeOf(folder) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|notice|copying)/i.test(file))
    .map((file) => readFileSync(join(folder, file), 'utf8').trim());
  return [`${name} ${version} (${license})`, ...texts].join('\n\n');
}

/** An esbuild plugin that ships the licences of the packages inside a bundle. */
export const notices = {
  name: 'notices',
  setup({ initialOptions, onEnd }) {
    onEnd(({ metafile, outputFiles }) => {
      if (!metafile) return;
      const inputs = Object.values(metafile.outputs).flatMap((output) =>
        Object.keys(output.inputs),
      );
      const folders = new Set(inputs.flatMap((input) => PACKAGE_FOLDER.exec(input) ?? []));
      const text = [...folders]
        .map(noticeOf)
        .sort((a, b) => a.localeCompare(b))
        .join(`\n\n${'-'.repeat(72)}\n\n`);
      const file = (path, content) => ({ path, text: content, contents: Buffer.from(content) });
      if (initialOptions.splitting) {
        outputFiles.push(
          file(resolve(initialOptions.outdir, 'THIRD_PARTY_NOTICES.txt'), `${text}\n`),
        );
      } else {
        // A single file gets copied on its own, so it carries its notices inside.
        const [bundle] = outputFiles;
        outputFiles[0] = file(
          bundle.path,
          `${bundle.text}/*!\n${text.replaceAll('*/', '* /')}\n*/\n`,
        );
      }
    });
  },
};
