import type { Files } from '@jules-kit/emulator';
import type { Script } from './script.js';

const testFile = (name: string, symbol: string, call: string, expected: string): string =>
  `import assert from 'node:assert/strict';
import { ${symbol} } from '../src/${name}.js';

assert.equal(${call}, ${expected});
`;

const cart = (name: string, amount: string): string =>
  `export const ${name} = (items) => items.reduce((sum, item) => sum + ${amount}, 0);\n`;

const WITH_QUANTITY = 'item.price * (item.quantity ?? 1)';

export const SHOP_FILES: Files = {
  'package.json': '{ "name": "shop", "type": "module" }\n',
  'test.js': `import { readdirSync } from 'node:fs';

for (const file of readdirSync('test').sort()) {
  await import('./test/' + file).then(
    () => console.log('ok', file),
    (error) => {
      console.log('not ok', file, '-', error.message);
      process.exitCode = 1;
    },
  );
}
`,
  'src/cart.js': cart('total', 'item.price'),
  'test/cart.js': testFile('cart', 'total', 'total([{ price: 2 }, { price: 3 }])', '5'),
};

/** A module that exports a function of its own name, and a test of it. */
function feature(name: string, source: string, input: string, expected: string): Script {
  return {
    edits: () => ({
      [`src/${name}.js`]: `${source}\n`,
      [`test/${name}.js`]: testFile(name, name, `${name}(${input})`, expected),
    }),
    summary: `Added \`${name}\`, with a test.`,
  };
}

const renamed = (files: Files): Files =>
  Object.fromEntries(
    Object.entries(files).map(([path, text]) => [path, text.replace(/\btotal\b/g, 'subtotal')]),
  );

/** The server has merged the base. This keeps both sides of a conflict, and follows the new name. */
export const REPAIR: Script = {
  edits: (files) => ({
    ...renamed(files),
    ...(files['src/cart.js']?.includes('<<<<<<<') && {
      'src/cart.js': cart('subtotal', WITH_QUANTITY),
    }),
  }),
  summary: 'Followed the new name of `total`.',
};

/** These conflict, or fail together. The model lets them finish in this order. */
export const CONFLICTING: Record<string, Script> = {
  'Rename total()': { edits: renamed, summary: 'Renamed `total` to `subtotal`.' },
  'Add a receipt': feature(
    'receipt',
    "import { total } from './cart.js';\n\nexport const receipt = (items) => 'To pay: ' + total(items);",
    '[{ price: 4 }]',
    "'To pay: 4'",
  ),
  'Multiply each price': {
    edits: () => ({
      'src/cart.js': cart('total', WITH_QUANTITY),
      'test/quantity.js': testFile('cart', 'total', 'total([{ price: 2, quantity: 3 }])', '6'),
    }),
    summary: 'The total now counts quantities.',
  },
};

const OTHERS: Record<string, Script> = {
  'Add a function that takes': feature(
    'discount',
    'export const discount = (cents, percent) => cents - (cents * percent) / 100;',
    '200, 25',
    '150',
  ),
  'Let the coupon': feature(
    'coupon',
    "import { discount } from './discount.js';\n\nexport const coupon = (cents, code) => discount(cents, code === 'WELCOME' ? 10 : 0);",
    "200, 'WELCOME'",
    '180',
  ),
  'Add 20% sales tax': {
    ...feature('tax', 'export const tax = (cents) => Math.round(cents * 1.2);', '999', '1199'),
    plan: ['Add src/tax.js', 'Test the rounding'],
  },
  'Format cents': feature(
    'dollars',
    "export const dollars = (cents) => '$' + (cents / 100).toFixed(2);",
    '250',
    "'$2.50'",
  ),
  'Charge 500 cents': feature(
    'shipping',
    'export const shipping = (cents) => (cents < 5000 ? 500 : 0);',
    '4999',
    '500',
  ),
  'Tell whether': feature(
    'inStock',
    'export const inStock = (item, stock) => item.quantity <= stock;',
    '{ quantity: 3 }, 2',
    'false',
  ),
  'Turn a product': feature(
    'slug',
    "export const slug = (name) => name.toLowerCase().replaceAll(' ', '-');",
    "'Red Mug'",
    "'red-mug'",
  ),
};

const WORKFLOW = `name: Tests
on: push
jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - run: node test.js
`;

/** These wait for a person on the page. */
const INTERACTIVE: Record<string, Script> = {
  'Offer gift wrapping': {
    ...feature('wrapping', 'export const wrapping = (parcels) => parcels * 300;', '2', '600'),
    question: 'Should the 300 cents be charged **for each item**, or once for each parcel?',
  },
  'Run the tests on each push': {
    edits: () => ({ '.github/workflows/tests.yml': WORKFLOW }),
    summary: 'Added a workflow that runs `node test.js`.',
  },
};

export const SHOP_SCRIPTS = { ...CONFLICTING, ...OTHERS, ...INTERACTIVE };
