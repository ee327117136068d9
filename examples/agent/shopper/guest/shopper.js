// Asks three shops at once for a price, thinks it over for a day, and buys from the cheapest.
function main(order) {
  var shops = ["north", "east", "west"];
  var calls = shops.map(function (shop) {
    return start("quote", { shop: shop, item: order.item });
  });
  var offers = calls.map(wait).sort(function (a, b) {
    return a.cents - b.cents;
  });
  print("best offer: " + offers[0].cents + " cents at " + offers[0].shop);

  sleep(order.waitSeconds === undefined ? 24 * 3600 : order.waitSeconds);
  return wait(start("buy", offers[0]));
}
