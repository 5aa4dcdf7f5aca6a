# The first three start together, and get in each other's way.
- title: Rename total to subtotal
  prompt: Rename total() in src/cart.js to subtotal(), wherever it is used.
- title: Print receipts
  prompt: Add a receipt that ends with the sum of the cart.
- title: Count quantities
  prompt: Multiply each price in the cart by its quantity.

- id: discounts
  title: Add discounts
  prompt: Add a function that takes a percentage off a price.
- title: Add coupons
  prompt: Let the coupon WELCOME take 10% off, using the discount function.
  dependsOn: [discounts]

- title: Charge sales tax
  prompt: Add 20% sales tax, rounded to whole cents.
  requirePlanApproval: true

- title: Format prices
  prompt: Format cents as dollars, with two decimals.
- title: Add shipping
  prompt: Charge 500 cents for shipping on orders under 5000.
- title: Check stock
  prompt: Tell whether an item's quantity is in stock.
- title: Add product slugs
  prompt: Turn a product's name into a slug for its URL.
